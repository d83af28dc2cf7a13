// GSL's Nelder–Mead on the two functions of Fluke and others (2011), for the tests to compare with.
//
//   gsl_simplex DIMENSION HALF_WIDTH RUNS FAILURES
//
// Each run starts again until FAILURES starts in a row find nothing lower. It prints each run's lowest value.
#include <gsl/gsl_multimin.h>

#include <cmath>
#include <format>
#include <iostream>
#include <memory>
#include <random>
#include <string>

namespace {

using Vector = std::unique_ptr<gsl_vector, decltype(&gsl_vector_free)>;
using Minimiser = std::unique_ptr<gsl_multimin_fminimizer, decltype(&gsl_multimin_fminimizer_free)>;

double landscape(const gsl_vector* point, void* /*parameters*/) {
  double product = 1;
  double squares = 1;
  for (std::size_t axis = 0; axis < point->size; ++axis) {
    const double coordinate = gsl_vector_get(point, axis);
    product *= axis % 2 == 0 ? std::sin(coordinate) : std::cos(coordinate);
    squares += coordinate * coordinate;
  }
  return product / std::sqrt(squares);
}

double descend(gsl_multimin_fminimizer& minimiser, const gsl_vector& start, const gsl_vector& steps) {
  gsl_multimin_function function{landscape, start.size, nullptr};
  gsl_multimin_fminimizer_set(&minimiser, &function, &start, &steps);
  for (int move = 0; move < 1000 && gsl_multimin_fminimizer_size(&minimiser) > 1e-4; ++move) {
    if (gsl_multimin_fminimizer_iterate(&minimiser) != GSL_SUCCESS) break;
  }
  return gsl_multimin_fminimizer_minimum(&minimiser);
}

}  // namespace

int main(int count, char** words) try {
  if (count != 5) throw std::invalid_argument("expected DIMENSION HALF_WIDTH RUNS FAILURES");
  const std::size_t dimension = std::stoul(words[1]);
  const int patience = std::stoi(words[4]);
  std::mt19937_64 random(dimension);
  std::uniform_real_distribution<double> coordinate(-std::stod(words[2]), std::stod(words[2]));
  const Vector start(gsl_vector_alloc(dimension), gsl_vector_free);
  const Vector steps(gsl_vector_alloc(dimension), gsl_vector_free);
  gsl_vector_set_all(steps.get(), 1);
  const Minimiser minimiser(gsl_multimin_fminimizer_alloc(gsl_multimin_fminimizer_nmsimplex, dimension),
                            gsl_multimin_fminimizer_free);
  for (int run = std::stoi(words[3]); run > 0; --run) {
    double lowest = INFINITY;
    for (int failures = -1; failures < patience;) {
      for (std::size_t axis = 0; axis < dimension; ++axis)
        gsl_vector_set(start.get(), axis, coordinate(random));
      const double value = descend(*minimiser, *start, *steps);
      failures = value < lowest - 1e-6 ? 0 : failures + 1;
      lowest = std::min(lowest, value);
    }
    std::cout << std::format("{}\n", lowest);
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
