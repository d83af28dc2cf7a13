#include "app/scene/inputs.h"

#include <QCryptographicHash>
#include <format>
#include <fstream>

namespace warpglass {

std::optional<std::string> hash_of(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return std::nullopt;
  std::ifstream file(path, std::ios::binary);
  if (!file) return std::nullopt;
  QCryptographicHash hash(QCryptographicHash::Sha256);
  std::vector<char> block(1 << 20);
  while (file.read(block.data(), std::ssize(block)).gcount() > 0)
    hash.addData(QByteArrayView(block.data(), file.gcount()));
  return "sha256:" + hash.result().toHex().toStdString();
}

Scene with_inputs(Scene scene) {
  scene.inputs.clear();
  scene.rename_files([&](const std::string& path) {
    if (const auto hash = hash_of(path)) scene.inputs[path] = *hash;
    return path;
  });
  return scene;
}

void check_inputs(Scene& scene, const std::filesystem::path& folder) {
  const auto inputs = std::exchange(scene.inputs, {});
  scene.rename_files([&](const std::string& path) {
    const auto expected = inputs.find(path);
    if (expected == inputs.end()) return path;
    const std::optional<std::string> hash = hash_of(path);
    if (hash == expected->second) return path;
    std::string beside = std::filesystem::absolute(folder / std::filesystem::path(path).filename());
    if (hash_of(beside) == expected->second) return beside;
    if (!hash) {
      throw InputError(
          std::format("{}: its input {} is missing. Put that file beside it, or name another with --set",
                      scene.name, path));
    }
    scene.notes.push_back(std::format(
        "The input {} has changed since {} was made, so the results may differ.", path, scene.name));
    return path;
  });
}

}  // namespace warpglass
