#pragma once

#include <nlohmann/json.hpp>

#include "tests/support/process.h"

namespace warpglass::test {

/// The path of ffmpeg. Skips the test if there is none.
std::string require_ffmpeg();

/// What ffprobe says of a file's video stream.
nlohmann::json probe(const std::string& path);

/// Every frame, as a player that obeys the file's colour tags shows it.
std::vector<Image> decode(const std::string& path);

/// The mean absolute difference, in levels of 255.
double difference(const Image& a, const Image& b);

/// The names of the files in a folder, sorted.
Settings files_in(const std::string& folder);

/// The memory that a running process holds.
double resident_megabytes(int process);

}  // namespace warpglass::test
