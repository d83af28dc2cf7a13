// The files of a scene's [grids] and [series], and other tables of time.
#pragma once

#include "compute/formula/lookup.h"
#include "compute/io/table/table.h"

namespace warpglass {

/// The file is read when it is first used, and again only if it has changed. Copies share what was read.
DataFile data_file(std::string name, DataFile::Kind kind, std::string path);

/// A request for a time in seconds, followed by `columns`, whose readings may be missing.
TableRequest series_request(std::vector<WantedColumn> columns);
/// Reads a table of at least two rows, in order of time. Throws InputError.
NumberTable read_series(const std::string& path, const TableRequest& request);
/// The times and values of a series of one column, without its missing readings. Throws InputError.
Samples samples_of(const NumberTable& series);

}  // namespace warpglass
