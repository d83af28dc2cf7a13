// What passes between the host and the kernels that cast rays at a surface f(x, y, z) = 0.
//
// Rays are in the coordinates of the unit ball. The kernels that meet them with the surface are written for
// a type Real, which is float or double, and are compiled at run time.
#pragma once

#include "compute/device/portable.h"

/// The points origin + t * direction, for t from `start` to `end`. It is empty unless start < end.
typedef struct {
  float origin[3];
  float start;
  float direction[3];
  float end;
} SurfaceRay;

typedef struct {
  float t;  ///< NaN if the ray meets nothing.
  /// The gradient of f, of any length or sign. It is zero at a singular point.
  float gradient[3];
  int is_inside;    ///< f is negative on the side from which the ray comes.
  int evaluations;  ///< How many pieces of the ray were tested.
} SurfaceHit;

typedef struct {
  int step_count;
  int degree;
  int max_level;  ///< A ray is halved at most this often.
  int is_shadow;  ///< It only matters whether the ray meets the surface, and not where.
  /// The distance over which a formula that is not a polynomial is differenced, to find its gradient.
  float difference_step;
} CastOptions;

/// One operation of the formula. `out`, `a`, `b` and `c` are places in a ray's workspace.
typedef struct {
  int operation;
  int out, a, b, c;
  int degree_a, degree_b;
  int number;  ///< The first of its entries among the formula's numbers.
} SurfaceStep;

/// The piece of a ray that is tested next: number `index` of 2^level equal ones.
typedef struct {
  int index, level;
} RayPiece;

__device__ inline RayPiece first_half(RayPiece piece) {
  const RayPiece half_piece = {2 * piece.index, piece.level + 1};
  return half_piece;
}

/// The longest piece that starts where this one ends, so the search needs no stack. Level 0 is past the end.
__device__ inline RayPiece next_piece(RayPiece piece) {
  ++piece.index;
  while (piece.index % 2 == 0) {
    piece.index /= 2;
    --piece.level;
  }
  return piece;
}
__device__ inline int is_past_end(RayPiece piece) { return piece.level == 0 && piece.index > 0; }

/// How far along the ray the piece begins, from 0 to 1; with `offset` 1, where it ends. It is exact.
__device__ inline float piece_fraction(RayPiece piece, int offset) {
  return (float)(piece.index + offset) * __uint_as_float((unsigned)(127 - piece.level) << 23);
}

enum { BISECTIONS = 22 };

// The text that is printed from a formula calls the same functions as the interpreter does, but with constant
// operations and degrees. Once those are inlined and their loops unrolled, only the arithmetic is left.
#ifdef IS_PRINTED
#define INLINE_IF_PRINTED __attribute__((always_inline))
#define UNROLL_IF_PRINTED UNROLL
#else
#define INLINE_IF_PRINTED
#define UNROLL_IF_PRINTED
#endif

/// The operations on polynomials. Their numbers are k0 and k1.
enum PolynomialOperation {
  POLYNOMIAL_COORDINATE,  ///< x, y or z, as `a` is 0, 1 or 2.
  POLYNOMIAL_SUM,         ///< k0 a + k1 b, where b's degree is no higher than a's.
  POLYNOMIAL_SHIFT,       ///< k0 a + k1.
  POLYNOMIAL_PRODUCT,
  POLYNOMIAL_SQUARE
};

/// What one evaluation of the formula gives.
enum SurfaceQuery { QUERY_PIECE, QUERY_VALUE, QUERY_GRADIENT };

/// The operations of any other formula. They are those of compute/formula/operations.h, in the same order.
// clang-format off
enum IntervalOperation {
  OP_NUMBER, OP_CONSTANT, OP_VARIABLE,
  OP_NEGATE, OP_NOT, OP_SIN, OP_COS, OP_TAN, OP_ASIN, OP_ACOS, OP_ATAN, OP_SINH, OP_COSH, OP_TANH, OP_EXP, OP_LOG,
  OP_SQRT, OP_ABS, OP_FLOOR, OP_LOG10, OP_LOG2, OP_ERF, OP_CEIL, OP_ROUND, OP_SIGN,
  OP_SERIES,
  OP_ADD, OP_SUBTRACT, OP_MULTIPLY, OP_DIVIDE, OP_POW, OP_ATAN2, OP_MIN, OP_MAX, OP_HYPOT, OP_MOD,
  OP_LESS, OP_LESS_EQUAL, OP_EQUAL, OP_NOT_EQUAL, OP_AND, OP_OR,
  OP_GRID, OP_NEAREST_OF_GRID,
  OP_SELECT, OP_CLAMP
};
// clang-format on
