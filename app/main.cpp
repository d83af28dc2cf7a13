#include "app/cli/arguments.h"

int main(int argc, char** argv) { return static_cast<int>(warpglass::run_command_line(argc, argv)); }
