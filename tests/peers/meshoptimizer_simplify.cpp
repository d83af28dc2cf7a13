// meshoptimizer's simplifier, for the tests to compare with.
//
//   meshoptimizer_simplify MESH TRIANGLES
//
// MESH is an OBJ file of only `v x y z` and `f a b c` lines. It prints the simplified mesh in the same form.
#include <meshoptimizer.h>

#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

int main(int count, char** words) {
  const std::vector<std::string> arguments(words, words + count);
  if (arguments.size() != 3) return 2;
  std::vector<float> positions;
  std::vector<unsigned> indices;
  std::ifstream file(arguments[1]);
  for (std::string line; std::getline(file, line);) {
    std::istringstream fields(line);
    std::string kind;
    fields >> kind;
    if (kind == "v") std::cout << line << '\n';
    for (double number = 0; fields >> number;) {
      if (kind == "v") positions.push_back(static_cast<float>(number));
      if (kind == "f") indices.push_back(static_cast<unsigned>(number) - 1);
    }
  }
  // With no limit on the error, it goes on until it has few enough triangles.
  std::vector<unsigned> kept(indices.size());
  kept.resize(meshopt_simplify(kept.data(), indices.data(), indices.size(), positions.data(),
                               positions.size() / 3, 3 * sizeof(float), 3 * std::stoul(arguments[2]), 1, 0,
                               nullptr));
  for (std::size_t i = 0; i < kept.size(); i += 3)
    std::cout << "f " << kept[i] + 1 << ' ' << kept[i + 1] + 1 << ' ' << kept[i + 2] + 1 << '\n';
}
