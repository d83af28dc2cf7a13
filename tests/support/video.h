// Lets tests look inside the videos and the folders that the program writes, with ffprobe and ffmpeg.
#pragma once

#include <nlohmann/json.hpp>

#include "tests/support/process.h"

namespace warpglass::test {

/// The path of ffmpeg. Skips the test if there is none.
std::string require_ffmpeg();

/// Whether the machine has a GPU, which the program would then choose. If so, slow tests keep their full
/// size.
bool has_any_gpu();

/// What ffprobe reports about a file's video stream.
nlohmann::json probe(const std::string& path);

/// Decodes every frame, as a player that obeys the file's colour tags would show it.
std::vector<Bitmap> decode(const std::string& path);

/// The mean absolute difference between two pictures, on a scale of 0 to 255.
double difference(const Bitmap& a, const Bitmap& b);

/// The names of the files in a folder, sorted.
Settings files_in(const std::string& folder);

/// The memory that a running process holds.
double resident_megabytes(int process);

}  // namespace warpglass::test
