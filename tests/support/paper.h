// A Sketch for tests, which checks a diagram with no OpenGL.
#pragma once

#include <cmath>

#include "compute/data/sketch.h"

namespace warpglass::test {

/// Records what a diagram draws.
class Paper final : public Sketch {
 public:
  explicit Paper(Box room) : room_(room) {}

  std::string words;          ///< Every text and button label, one on each line.
  std::vector<double> marks;  ///< Every shape's position, ink and opacity.
  bool stays_inside = true;

  [[nodiscard]] Box room() const override { return room_; }
  void fill(Box box, Paint paint) override { line(box.at(0, 0), box.at(1, 1), paint, 0); }
  void outline(Box box, Paint paint, double /*thickness*/) override { fill(box, paint); }
  void dot(Point centre, double /*radius*/, Paint paint) override { line(centre, centre, paint, 0); }
  void line(Point from, Point to, Paint paint, double /*thickness*/) override {
    const Rectangle bounds{{room_.left - 1, room_.right + 1}, {room_.top - 1, room_.bottom + 1}};
    stays_inside = stays_inside && bounds.contains(from) && bounds.contains(to);
    marks.insert(marks.end(), {from.x, from.y, to.x, to.y, 1.0 * static_cast<int>(paint.ink), paint.opacity});
  }
  Box write(Box box, const std::string& text, Lettering lettering) override {
    words += text + "\n";
    return box.take_left(std::min(box.width(), 0.4 * lettering.size * static_cast<double>(text.size())));
  }
  void button(Box /*box*/, const std::string& label, const Values& /*values*/) override {
    words += label + "\n";
  }

 private:
  Box room_;
};

}  // namespace warpglass::test
