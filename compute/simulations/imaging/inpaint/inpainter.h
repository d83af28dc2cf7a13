// Inpainter: one run of inpainting, by conjugate gradients with a multigrid preconditioner.
#pragma once

#include "compute/core/simulation.h"
#include "compute/numerics/multigrid/conjugate_gradients.h"
#include "compute/simulations/imaging/inpaint/mask.h"
#include "compute/simulations/imaging/inpaint/packed_picture.h"

namespace warpglass::inpaint {

/// Its position goes from 0 to 1 as the error falls. The biharmonic solve starts from the harmonic answer.
class Inpainter final : public Simulation {
 public:
  /// Throws InputError.
  Inpainter(Device& device, const PixelArray& picture, const InpaintSettings& settings,
            const Definitions& definitions, std::vector<InputReport> reports);

  void advance(const Goal& goal) override;
  [[nodiscard]] Progress progress() const override;
  Snapshot snapshot(std::span<const std::string> fields) override;
  void update(const Setup& setup) override;
  [[nodiscard]] Checkpoint save() const override;
  void restore(const Checkpoint& checkpoint) override;

 private:
  /// Where the solver stands after an iteration.
  struct Iterate {
    double error = 0;  ///< An estimate of the largest, in levels.
    double position = 0;
    double alpha = 0;
  };
  struct State {
    std::shared_ptr<const Buffer<float>> mask;
    double unknown_pixels = 0;
    Method equation = Method::harmonic;
    double first_error = 0;  ///< When the present equation was begun.
    int checks = 0;
    bool is_solved = false;
    std::vector<Iterate> iterates;  ///< It is empty until the solver has been set up for this mask.
    double position = 0;            ///< It may lie between the last two iterates.
  };
  struct Saved {
    State state;
    std::shared_ptr<const Buffer<float>> u;
    std::optional<ConjugateGradients::Saved> iteration;
  };

  [[nodiscard]] Device& device() const { return u_.device(); }
  [[nodiscard]] double tolerance() const;
  void set_mask(int widen, std::span<const BrushStroke> strokes);
  void build_matrix();
  void queue_matrix(float sign, const Buffer<float>& u, Buffer<float>& product);
  double estimate_error();
  double start_iterating();
  void iterate();
  [[nodiscard]] double step_back() const;

  InpaintSettings settings_;
  std::vector<BrushStroke> strokes_;
  std::vector<InputReport> reports_;
  PackedPicture known_;
  Multigrid multigrid_;
  ConjugateGradients iteration_;
  Buffer<float> u_;
  Buffer<float> half_preconditioned_;
  Buffer<float> base_mask_;
  State state_;
};

}  // namespace warpglass::inpaint
