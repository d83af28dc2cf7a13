// The files that a scene reads. A picture, a video or a summary may be passed on, so it names them without
// the user's folders: by a relative path or a bare name, each with a hash of its bytes.
#pragma once

#include "app/scene/scene.h"

namespace warpglass {

/// Where Warpglass keeps what is private to this user.
std::filesystem::path state_folder();

/// "sha256:…" of the file; and if it has side files, a plus and the hash of those. Nothing if it cannot be
/// read.
std::optional<std::string> hash_of(const std::filesystem::path& path);
/// Whether a hash that was noted fits the present one. One that is silent about side files fits any.
bool hash_fits(std::string_view noted, std::string_view present);

/// All that the scene, its comparison, its sweep and its timeline read, with their side files; and the file
/// that the scene itself came from.
std::vector<std::filesystem::path> input_files(Scene scene);

/// Where an output is, for naming inputs relative to it.
struct OutputPlace {
  static OutputPlace of_file(const std::filesystem::path& file);
  /// For a file in `folder`, which is the folder of results `whole`, or lies in that.
  static OutputPlace in_results(const std::filesystem::path& whole, const std::filesystem::path& folder);

  /// A relative path, if the input lies beside or under the output; or else only its name.
  [[nodiscard]] std::string name_of(const std::filesystem::path& input) const;

  std::filesystem::path folder;  ///< Paths start here.
  std::filesystem::path tree;    ///< Any file under this is near.
  std::filesystem::path beside;  ///< And so is one right in this.
};

/// The scene as an output carries it, with `inputs` filled in. The state folder notes where each really is.
Scene shareable(Scene scene, const OutputPlace& place);
/// The text of that, for a picture or a video.
std::string carried_scene(const Scene& scene, const std::filesystem::path& file);

/// Finds the files that `inputs` lists and the scene still uses, and empties it. `folder` is that of the
/// scene. A missing one is an InputError, and a changed one adds to the scene's notes.
void check_inputs(Scene& scene, const std::filesystem::path& folder);

}  // namespace warpglass
