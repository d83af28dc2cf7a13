// The quick, seeded form of fuzzing: good inputs, damaged a little.
#include <catch2/generators/catch_generators_range.hpp>
#include <random>

#include "tests/fuzz/readers.h"
#include "tests/support/support.h"

namespace warpglass::test {
namespace {

std::string mutated(std::string text, const Settings& others, std::mt19937& random) {
  static const Settings words{
      "0",    "-1",  "1e308", "1e-320",    "nan",  "inf", "2147483648", "99999999999999999999",
      "true", "[]",  "[[]]",  "{}",        "\"\"", "\"",  "'",          "\\",
      ",",    ";",   ".",     ":",         "=",    "(",   ")",          "[",
      "]",    "#",   " ",     "\t",        "\n",   "\r",  "é",          "\xFF",
      {'\0'}, "../", "view.", "1979-05-27"};
  const auto below = [&random](std::size_t end) { return random() % std::max<std::size_t>(end, 1); };
  const std::size_t at = below(text.size());
  const std::string& other = others[below(others.size())];
  const std::size_t line = text.rfind('\n', at) + 1;
  const std::size_t value = std::min(text.find_first_of("-0123456789", at), text.size());
  switch (below(8)) {
    case 0: return text.erase(at, 1 + below(8));
    case 1: return text.insert(at, words[below(words.size())]);
    case 2: return text.replace(at, 1, 1, static_cast<char>(random()));
    case 3: return text.insert(at, other.substr(below(other.size()), below(40)));
    case 4: return text.erase(line, text.find('\n', line) - line);
    case 5: return text.substr(0, at);
    default:
      return text.replace(value, text.find_first_not_of("-.0123456789", value) - value, words[below(13)]);
  }
}

}  // namespace

TEST_CASE("Damaged input is read soundly, or refused with a reason") {
  constexpr int cases = 1000;
  const fuzz::Reader reader = GENERATE(from_range(fuzz::readers()));
  const Scratch scratch;
  const Settings samples = reader.samples(scratch.path(""));
  INFO("the reader of " << reader.name);
  for (const std::string& sample : samples) CHECK_NOTHROW(reader.read(sample, scratch.path("")));

  int accepted = 0;
  for (int seed = 0; seed < cases; ++seed) {
    std::mt19937 random(seed);
    std::string bytes = samples[random() % samples.size()];
    for (int edits = 1 + seed % 3; edits > 0; --edits) bytes = mutated(bytes, samples, random);
    INFO("seed " << seed << ":\n" << bytes);
    REQUIRE_NOTHROW(accepted += reader.accepts(bytes, scratch.path("")) ? 1 : 0);
  }
  // Both acceptance and refusal must have been tried many times.
  CHECK(accepted > cases / 50);
  CHECK(accepted < cases - cases / 50);
}

}  // namespace warpglass::test
