#include "app/platform/qt/window.h"

#include <QApplication>

#include "app/platform/qt/main_window.h"

namespace warpglass {

void run_window(Session& session, const WindowOptions& options) {
  MainWindow window(session, options);
  window.show();
  window.activateWindow();
  QApplication::exec();
  window.finish();
}

}  // namespace warpglass
