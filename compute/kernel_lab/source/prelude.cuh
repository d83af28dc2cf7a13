// The compiler reads this before the user's code. It has the few things that kernels take from the C and C++
// libraries, whose own headers are for the host.
#pragma once

typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long long int64_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned int uint32_t;
typedef unsigned long long uint64_t;
typedef long long intptr_t;
typedef unsigned long long uintptr_t;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

#define CHAR_BIT 8
#define UCHAR_MAX 255
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295U
#define LLONG_MAX 9223372036854775807LL
#define LLONG_MIN (-LLONG_MAX - 1)
#define ULLONG_MAX 18446744073709551615ULL
#define INT32_MAX INT_MAX
#define INT32_MIN INT_MIN
#define UINT32_MAX UINT_MAX
#define INT64_MAX LLONG_MAX
#define UINT64_MAX ULLONG_MAX
#define FLT_MAX 0x1.fffffep127F
#define FLT_MIN 0x1p-126F
#define FLT_EPSILON 0x1p-23F
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_MIN 0x1p-1022
#define DBL_EPSILON 0x1p-52
#define INFINITY __int_as_float(0x7F800000)
#define HUGE_VALF INFINITY
#define NAN __int_as_float(0x7FC00000)
#define M_E 2.71828182845904523536
#define M_LN2 0.69314718055994530942
#define M_PI 3.14159265358979323846
#define M_PI_2 (M_PI / 2)
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 (M_SQRT2 / 2)
#define NULL 0

// C++ takes an integer, or two numbers of different types, as doubles.
template <class A, class B>
concept warpglass_promoted = !__is_class(A) && !__is_class(B) && requires(A a, B b) { a * b; };
#define WARPGLASS_UNARY(name)                                     \
  template <class A>                                              \
    requires warpglass_promoted<A, A> && requires(A a) { a % 2; } \
  __device__ double name(A a) {                                   \
    return name(static_cast<double>(a));                          \
  }
#define WARPGLASS_BINARY(name)                                   \
  template <class A, class B>                                    \
    requires warpglass_promoted<A, B>                            \
  __device__ double name(A a, B b) {                             \
    return name(static_cast<double>(a), static_cast<double>(b)); \
  }
// clang-format off
WARPGLASS_UNARY(sqrt) WARPGLASS_UNARY(exp) WARPGLASS_UNARY(log) WARPGLASS_UNARY(log2) WARPGLASS_UNARY(log10)
WARPGLASS_UNARY(sin) WARPGLASS_UNARY(cos) WARPGLASS_UNARY(ceil) WARPGLASS_UNARY(floor) WARPGLASS_UNARY(fabs)
WARPGLASS_BINARY(fmin) WARPGLASS_BINARY(fmax) WARPGLASS_BINARY(pow) WARPGLASS_BINARY(fmod) WARPGLASS_BINARY(atan2)
    // clang-format on

    namespace std {
  template <class T>
  struct numeric_limits;
#define WARPGLASS_LIMITS(T, least, most, most_negative, step, endless) \
  template <>                                                          \
  struct numeric_limits<T> {                                           \
    __device__ static constexpr T min() { return least; }              \
    __device__ static constexpr T max() { return most; }               \
    __device__ static constexpr T lowest() { return most_negative; }   \
    __device__ static constexpr T epsilon() { return step; }           \
    __device__ static T infinity() { return endless; }                 \
  }
  WARPGLASS_LIMITS(int, INT_MIN, INT_MAX, INT_MIN, 0, 0);
  WARPGLASS_LIMITS(unsigned, 0, UINT_MAX, 0, 0, 0);
  WARPGLASS_LIMITS(float, FLT_MIN, FLT_MAX, -FLT_MAX, FLT_EPSILON, INFINITY);
  WARPGLASS_LIMITS(double, DBL_MIN, DBL_MAX, -DBL_MAX, DBL_EPSILON, INFINITY);

  using ::abs, ::fabs, ::min, ::max, ::fmin, ::fmax, ::floor, ::ceil, ::round, ::fmod, ::fma, ::isnan,
      ::isinf, ::isfinite;
  using ::int8_t, ::int16_t, ::int32_t, ::int64_t, ::uint8_t, ::uint16_t, ::uint32_t, ::uint64_t, ::size_t,
      ::ptrdiff_t;
  using ::sqrt, ::exp, ::log, ::log2, ::pow, ::sin, ::cos, ::tan, ::tanh, ::atan, ::atan2, ::erf, ::hypot,
      ::printf;
}  // namespace std
