#pragma once

#include <QString>
#include <functional>

#include "app/ui/composer.h"

class QDialog;
class QWidget;

namespace warpglass {

QString qt_text(std::string_view text);

/// Asks for the names of files. It has no event loop of its own, so the simulation goes on behind it.
class FileDialogs {
 public:
  using Chosen = std::function<void(const std::string&)>;

  explicit FileDialogs(QWidget& window) : window_(&window) {}

  void ask_for_scene(const Chosen& chosen);
  void ask_for_input(const std::string& key, const Chosen& chosen);
  /// `name` is a suggestion.
  void ask_for_output(const QString& title, const QString& filter, const std::string& name,
                      const Chosen& chosen);
  /// Offers the formats that suit it.
  void ask_for_export(const Exported& output, const Chosen& chosen);
  /// Goes on at once if none of the files exists, and otherwise only if the user agrees to replace them.
  void confirm_replacing(const std::vector<std::filesystem::path>& files, const std::function<void()>& go_on);

 private:
  void ask(const QString& title, const QString& filter, const std::string& name, const Chosen& chosen);
  void show(QDialog& dialog) const;

  QWidget* window_;
  QString folder_;
};

}  // namespace warpglass
