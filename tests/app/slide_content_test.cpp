// Steps of text, pictures, PDF pages and questions: how they are read, drawn and handed out.
#include "app/lecture/lecture.h"
#include "app/lecture/markdown.h"
#include "compute/base/files.h"
#include "render/gl/png.h"
#include "tests/support/slides.h"
#include "tests/support/video.h"

namespace warpglass::test {

TEST_CASE("Markdown gives lists, emphasis, code and tables, and CUDA's signs stay text") {
  using Kind = markdown::Block::Kind;
  const auto blocks = markdown::parse(
      "3. A **bold** *and* `co_de`\n   - __global__ f<<<a, b>>>(vector<int>) <b>\n4. Next\n\n"
      "```cuda\n__syncthreads();\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |\n");
  REQUIRE(blocks.size() == 5);
  CHECK(Settings{blocks[0].marker, blocks[1].marker, blocks[2].marker} == Settings{"3.", "–", "4."});
  CHECK(blocks[0].spans.at(1).is_strong);
  CHECK(blocks[0].spans.at(3).is_emphasised);
  CHECK(blocks[0].spans.at(5).is_code);
  CHECK(markdown::plain_text(blocks[1].spans) == "__global__ f<<<a, b>>>(vector<int>) <b>");
  CHECK(std::tie(blocks[3].kind, blocks[3].code) == std::tuple(Kind::code, "__syncthreads();\n"));
  CHECK(markdown::plain_text(blocks[4].rows.at(1).at(1)) == "2");
  CHECK(markdown::parse(std::string(Lecture::max_markdown_bytes, '>') + " deep").size() == 1);
}

TEST_CASE("An answer marks the choice that it starts with, and no other") {
  const auto verdict = [](const std::string& answer) {
    const auto [choice, rest] = StepQuestion{"?", {"4", "4.8×", "No", "No, never"}, answer}.verdict();
    return std::to_string(choice.value_or(9)) + " " + rest;
  };
  CHECK(verdict("4") == "0 ");
  CHECK(verdict("4.8×. Since") == "1 Since");
  CHECK(verdict("No, never: it waits") == "3 it waits");
  CHECK(verdict("B) Since") == "1 Since");
  CHECK(verdict("4.5") == "9 4.5");
  CHECK(verdict("A warp waits") == "9 A warp waits");
  CHECK(verdict("Nothing") == "9 Nothing");
}

TEST_CASE("A step shows its text or page alone, unless it names or changes a scene") {
  const std::string text = R"([[steps]]
pdf = "a.pdf"
[[steps]]
scene = "heat/spreading-spot"
[[steps]]
page = 3
[[steps]]
question = "Why?"
answer = 32
[[steps]]
set.cfl = 0.5
[[steps]]
text = "Beside"
same_run = true
[[steps]]
caption = "Both stay."
)";
  const std::vector<LectureStep> steps = parse_lecture(text, "a.toml", {}).value_or(Lecture{}).steps;
  std::string shown;
  for (const LectureStep& step : steps)
    shown += (step.figure.is_pdf() ? std::to_string(step.figure.page) : "") + step.text +
             (step.scene ? "@" + std::to_string(step.opening) : "") + " ";
  CHECK(shown == "1 @1 3 3 @1 Beside@1 Beside@1 ");
  CHECK(steps.at(3).question.answer == "32");

  const auto complaint = [](const std::string& lines) {
    return refusal([&] { parse_lecture("[[steps]]\n" + lines, "a.toml", {}); });
  };
  CHECK_MENTIONS(complaint("page = 2"), "a.toml:2: page: it needs a line such as pdf");
  CHECK_MENTIONS(complaint("pdf = 'a.pdf'\npage = 0"), "a.toml:3: page:");
  CHECK_MENTIONS(complaint("text = 'a'\nchoices = ['b']"), "need a question");
  CHECK_MENTIONS(complaint("text = 'a'\nset.cfl = 1"), "none has been named");
  CHECK_MENTIONS(complaint("text = '" + std::string(30'000, 'a') + "'"), "over the limit");
}

TEST_CASE("A picture or a page is shown whole, and one that cannot be says why") {
  require_poppler();
  const Scratch scratch;
  const std::string pdf = scratch.write("-slides.pdf", pdf_of({"1 0 0", "0 0 1"}));
  const Bitmap page = load_figure(StepFigure::of(pdf, 2), {160, 90});
  CHECK(page.size == Size{120, 90});
  CHECK(colour_at(page, 0.2, 0.2) == Rgb{0, 0, 0});
  CHECK(colour_at(page, 0.8, 0.8) == Rgb{0, 0, 255});
  // The name is wrong, as those of downloaded pictures often are.
  write_png(scratch.path("photo.jpg"), page, "");
  CHECK(colour_at(load_figure(StepFigure::of(scratch.path("photo.jpg")), {60, 600}), 0.8, 0.8) ==
        Rgb{0, 0, 255});

  const auto complaint = [](const std::string& file, int number) {
    return refusal([&] { check_figure(StepFigure::of(file, number)); });
  };
  CHECK_MENTIONS(complaint(pdf, 3), "has no page 3; its last is 2");
  CHECK_MENTIONS(complaint(scratch.write("bad.pdf", "Hello"), 1), "cannot be read as a PDF");
  CHECK_MENTIONS(complaint(scratch.write("a.svg", "<svg/>"), 0), "is not a PNG");
  CHECK_MENTIONS(complaint(scratch.write("cut.png", bytes_of(scratch.path("photo.jpg")).substr(0, 120)), 0),
                 "cannot be read");
}

TEST_CASE("A PDF whose text Poppler would leave out is refused") {
  require_poppler();
  const Scratch scratch;
  std::string text = pdf_of({"1 0 0"});
  text.insert(text.find("/MediaBox"),
              "/Resources << /Font << /F << /Type /Font /Subtype /Type0 /BaseFont /G /Encoding /90ms-RKSJ-H "
              "/DescendantFonts [<< /Type /Font /Subtype /CIDFontType2 /BaseFont /G /CIDSystemInfo "
              "<< /Registry (Adobe) /Ordering (Japan1) >> >>] >> >> >> ");
  const std::string pdf = scratch.write("japanese.pdf", text);
  Process fonts({"pdffonts", pdf});
  fonts.wait();
  if (fonts.err().find("language pack") == std::string::npos) SKIP("this Poppler has its tables");
  CHECK_MENTIONS(refusal([&] { count_pages(pdf); }), "Chinese, Japanese or Korean text");
}

TEST_CASE("render writes a handout, with the answers and without the notes") {
  opengl();
  require_poppler();
  const Scratch scratch;
  const std::string pdf = scratch.write("slides.pdf", pdf_of({"1 0 0", "0 1 0"}));
  const std::string lecture = scratch.write("talk.toml", R"([[steps]]
pdf = "slides.pdf"
page = 2
[[steps]]
text = ""
question = "How many?"
choices = ["16", "32"]
answer = "32. SECRET"
notes = "PRIVATE"
[[steps]]
scene = "heat/spreading-spot"
text = "A spot"
seconds = 0.2
)");
  const Settings render{"render", lecture, "--size", "320x180", "--backend", "cpu", "-o"};
  const std::string handout = scratch.path("handout.pdf");
  REQUIRE(warpglass(render + Settings{handout}).status == 0);
  REQUIRE(count_pages(handout) == 4);
  const auto page = [&](int number) { return load_figure(StepFigure::of(handout, number), {320, 180}); };
  CHECK(colour_at(page(1), 0.7, 0.7) == Rgb{0, 255, 0});
  CHECK(difference(page(2), page(3)) > 0.5);
  CHECK(count_colours(page(4)) > 25);

  CHECK(warpglass(render + Settings{handout, "--step", "1"}).status == 0);
  write_file(handout, {bytes_of(handout), "A reader's notes\n%%EOF\n"});
  CHECK(warpglass(render + Settings{handout}).status == 2);
  CHECK(warpglass(render + Settings{pdf, "--overwrite"}).status == 2);
  CHECK_MENTIONS(warpglass({"render", "heat", "-o", handout}).err, "only a lecture");

  // A step's picture opens again, from another folder too, and gives away neither the answer nor the folder.
  REQUIRE(warpglass(render + Settings{scratch.path("out/s.png")}).status == 0);
  CHECK(find_lecture(scratch.path("out/s-01.png"))->steps.at(0).figure.file == pdf);
  CHECK(bytes_of(scratch.path("out/s-01.png")).find(scratch.path("")) == std::string::npos);
  CHECK(find_lecture(scratch.path("out/s-02.png"))->steps.at(0).question.choices.size() == 2);
  for (const char* word : {"SECRET", "PRIVATE"})
    CHECK(bytes_of(scratch.path("out/s-02.png")).find(word) == std::string::npos);

  // A video reveals the answer halfway through its step.
  require_ffmpeg();
  REQUIRE(warpglass(render + Settings{scratch.path("ask.mp4"), "--step", "2", "--seconds", "1", "--fps", "2"})
              .status == 0);
  const std::vector<Bitmap> frames = decode(scratch.path("ask.mp4"));
  CHECK(difference(frames.at(0), frames.at(1)) > 0.5);
  CHECK(find_lecture(scratch.path("ask.mp4"))->steps.at(0).question.answer == "32. SECRET");
}

}  // namespace warpglass::test
