// The files of a scene's [grids] and [series].
#pragma once

#include "compute/formula/lookup.h"
#include "compute/io/table_reader.h"

namespace warpglass {

/// The file is read when it is first used, and again only if it has changed. Copies share what was read.
DataFile data_file(std::string name, DataFile::Kind kind, std::string path);

/// At least two rows of a time in seconds, which never goes back, and then those columns. Throws InputError.
NumberRows read_series(const std::string& path, std::vector<WantedColumn> columns);

}  // namespace warpglass
