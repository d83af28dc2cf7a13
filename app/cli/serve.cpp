// warpglass serve: confines the files, opens a session, and tells the user how to reach it.
#include <iostream>

#include "app/cli/batch.h"
#include "app/cli/first_session.h"
#include "app/platform/web/web_platform.h"
#include "app/scene/json.h"
#include "compute/base/format.h"
#include "compute/base/served_folder.h"
#include "compute/base/text.h"
#include "render/gl/headless_context.h"

namespace warpglass {
namespace {

std::string instructions(const web::Addresses& addresses, const Options& options) {
  std::string text = formatted("Warpglass is serving the files in {}. Ctrl-C ends it.\n\n",
                               printable(served_folder().string()));
  text += formatted("Your link, which gives control and must stay secret:\n  {}\n\n", addresses.url);
  if (options.public_url.empty()) {
    text += formatted("If your browser is on another machine, first run this there:\n  {}\n",
                      addresses.ssh_command);
    text += addresses.tunnel_url == addresses.url
                ? "\n"
                : formatted("and open this link instead:\n  {}\n\n", addresses.tunnel_url);
  }
  text += formatted("The audience's link, to watch and vote. Q shows it as a QR code:\n  {}\n",
                    addresses.audience_url);
  if (addresses.audience_url_is_local)
    text += "Students' own devices can open it only if you start with --listen or --public-url.\n";
  return text;
}

/// Names in scenes, in dialogs and after --set are relative to the served folder. The command's own are not.
Options with_absolute_names(Options options) {
  std::error_code ignored;
  if (std::filesystem::is_regular_file(options.scene, ignored))
    options.scene = std::filesystem::absolute(options.scene);
  if (!options.report.empty()) options.report = std::filesystem::absolute(options.report);
  return options;
}

}  // namespace

void serve_command(const Options& options) {
  Options resolved = with_absolute_names(options);
  serve_folder(options.folder.empty() ? "." : options.folder, Autosave::last_scene());
  std::filesystem::current_path(served_folder());
  resolved.recordings = served_folder() / options.recordings;
  require_allowed_file(resolved.recordings);

  const FirstSession first(resolved);
  const HeadlessContext opengl;
  std::string fallback_reason;
  std::shared_ptr<Device> device =
      open_chosen_device(options, 0, [&](const std::string& text) { fallback_reason = text; });
  const std::unique_ptr<Session> session = first.open(std::move(device), {fallback_reason});
  const auto announce = [&options](const web::Addresses& addresses) {
    std::cout << (options.json ? json_line({{"url", addresses.url}, {"audience_url", addresses.audience_url}})
                               : instructions(addresses, options))
              << std::flush;
  };
  web::run_server(*session, first.shell_options(), {options.listen, options.port, options.public_url},
                  announce);
  if (interrupted()) throw Interrupted();
}

}  // namespace warpglass
