#include "app/window/window.h"

#include <QApplication>

#include "app/window/main_window.h"

namespace warpglass {

void run_window(Workbench& workbench, const WindowOptions& options) {
  MainWindow window(workbench, options);
  window.show();
  window.activateWindow();
  QApplication::exec();
  window.finish();
}

}  // namespace warpglass
