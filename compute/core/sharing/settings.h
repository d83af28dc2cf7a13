// The parameters of every simulation that can share its job among several devices.
#pragma once

#include "compute/core/parameter_table.h"
#include "compute/data/output_info.h"

namespace warpglass {

enum class Balance : std::uint8_t { queue, manual };

struct SharingSettings {
  bool all_devices = false;
  Balance balance = Balance::queue;
  double split = 0.5;
  double slowdown = 1;
};

inline const Quantity devices_plot{"devices", "Who did which piece"};
inline const Quantity pieces_plot{"pieces", "Pieces of the job", "ms"};

template <std::derived_from<SharingSettings> Settings>
void add_sharing_parameters(ParameterTable<Settings>& table) {
  table.group("Several devices");
  table.add(&SharingSettings::all_devices,
            {.name = "all_devices",
             .label = "Use all devices",
             .help = "Share the job among every GPU and the CPU, as --device all does. A computer with "
                     "only a CPU treats each half of its threads as a device.",
             .effect = Effect::reallocate});
  table.add(&SharingSettings::balance,
            {.name = "balance",
             .label = "Balance",
             .help = "With a queue, a device takes the next piece whenever it is free. With manual, each has "
                     "a fixed part of the job, however long that takes it.",
             .choices = {"queue", "manual"}});
  table.add(&SharingSettings::split,
            {.name = "split",
             .label = "First device's part",
             .help = "The fraction of the job that the first device does. The others divide the rest evenly.",
             .limits = {0, 1},
             .applies = [](const Values& values) { return values.at("balance") == "manual"; }});
  table.add(&SharingSettings::slowdown,
            {.name = "slowdown",
             .label = "Slow the first by",
             .unit = "×",
             .help = "For teaching: the first of several devices waits after each piece, as if it were this "
                     "many times slower.",
             .limits = {1, 1000},
             .slider = {1, 100},
             .logarithmic = true});
}

}  // namespace warpglass
