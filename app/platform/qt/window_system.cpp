// Checks that the display and its OpenGL work, and explains what to do if they do not.
#include "app/platform/qt/window_system.h"

#include <QApplication>
#include <QIcon>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QSurfaceFormat>
#include <clocale>
#include <cstdlib>
#include <iostream>

#include "app/platform/qt/other_opengl.h"
#include "app/scene/library.h"
#include "compute/base/embedded.h"
#include "compute/base/format.h"

namespace warpglass {

EmbeddedFiles icon_files();

namespace {

constexpr std::array display_variables{"WAYLAND_DISPLAY", "DISPLAY", "QT_QPA_PLATFORM"};

std::string headless_advice() {
  // ./run passes its own name, so that the advice can be pasted.
  const std::string program = qEnvironmentVariable("WARPGLASS_COMMAND", "warpglass").toStdString();
  return formatted("Pictures need no display; try:\n  {} render {} -o dam-break.png",
                   program.find(' ') == std::string::npos ? program : '"' + program + '"', opening_scene);
}

/// Qt aborts when it cannot reach the display or its GLX, after several lines about plug-ins. This message
/// handler prints one clear line instead.
void handle_start_up_message(QtMsgType type, const QMessageLogContext& context, const QString& message) {
  static std::string first_warning;
  const bool about_display =
      context.category != nullptr && std::string_view(context.category).starts_with("qt.qpa");
  if (first_warning.empty() && ((about_display && type != QtDebugMsg) || type == QtFatalMsg))
    first_warning = message.trimmed().toStdString();
  if (type != QtFatalMsg) return;
  if (message.contains("GLX")) restart_on_any_opengl(message.toStdString());
  std::cerr << formatted("warpglass: the window cannot open: {}. {}\n", first_warning, headless_advice());
  std::_Exit(1);
}

}  // namespace

bool has_display() { return !std::ranges::all_of(display_variables, qEnvironmentVariableIsEmpty); }

std::string require_display() {
  for (const char* variable : display_variables) {
    if (!qEnvironmentVariableIsEmpty(variable))
      return formatted("{}={}", variable, qEnvironmentVariable(variable).toStdString());
  }
  throw RunError("there is no display to open a window on: neither DISPLAY nor WAYLAND_DISPLAY is set. " +
                 headless_advice());
}

struct WindowSystem::Application {
  std::string name = "warpglass";
  int argc = 1;
  std::array<char*, 2> argv{name.data(), nullptr};
  QApplication qt{argc, argv.data()};
};

WindowSystem::WindowSystem(const std::function<void()>& before_opengl) {
  require_display();
  QSurfaceFormat format;
  format.setRenderableType(QSurfaceFormat::OpenGL);  // Otherwise NVIDIA on Wayland may give GLES.
  format.setVersion(4, 1);
  format.setProfile(QSurfaceFormat::CoreProfile);
  QSurfaceFormat::setDefaultFormat(format);
  QApplication::setAttribute(Qt::AA_ShareOpenGLContexts);

  qInstallMessageHandler(handle_start_up_message);
  application_ = std::make_unique<Application>();
  // QApplication takes the user's locale, after which printf would write decimal commas.
  std::setlocale(LC_NUMERIC, "C");  // NOLINT(concurrency-mt-unsafe): no other thread uses the C locale.
  QApplication::setStyle("Fusion");
  QApplication::setDesktopFileName("warpglass");
  const std::string_view icon = icon_files().front().bytes;
  QApplication::setWindowIcon(QPixmap::fromImage(QImage::fromData(QByteArrayView(icon), "svg")));
  before_opengl();
  try {
    with_opengl([this] { driver_ = gl::driver(); });
  } catch (const RunError& error) {
    restart_on_any_opengl(error.what());
    throw RunError(formatted("{}. compute and sweep need no OpenGL", error.what()));
  }
  qInstallMessageHandler(nullptr);
  if (!is_nvidia(driver_.renderer + driver_.version)) restart_on_nvidia();
}

WindowSystem::~WindowSystem() = default;

void WindowSystem::with_opengl(const std::function<void()>& work) {
  QOffscreenSurface surface;
  QOpenGLContext context;
  surface.create();
  if (!context.create() || !context.makeCurrent(&surface)) {
    throw RunError(
        "this display offers no OpenGL 4.1. Install the graphics card's driver, or Mesa (on Debian and "
        "Ubuntu: apt install libglx-mesa0 libgl1-mesa-dri)");
  }
  work();
}

}  // namespace warpglass
