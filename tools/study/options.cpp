#include "study/options.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.h"
#include "core/text.h"

namespace delray {
namespace {

using Text = const std::string&;

Option render_option(Text name) {
  const std::vector<Option> options = options_of(Task::reference);
  return *std::ranges::find(options, name, &Option::name);
}

// A value that a study reads as `delray reference` does.
RenderOptions read_as(Text name, std::string_view value) {
  RenderOptions options;
  render_option(name).apply(options, std::string(value));
  return options;
}

int64_t read_spp(std::string_view text) {
  return read_as("spp", text).samples.value_or(SampleRange{}).end;
}

double read_seconds(std::string_view text) { return read_as("time", text).seconds.value_or(0); }

StudyOption borrowed(Text name, void (*use)(StudyOptions&, const RenderOptions&)) {
  const Option option = render_option(name);
  return {name, option.form, option.help,
          [=](StudyOptions& options, Text text) { use(options, read_as(name, text)); },
          option.repeats};
}

void add_overrides(StudyOptions& options, const RenderOptions& read) {
  options.overrides.push_back(read.overrides.front());
}

StudyOption list(Text name, Text help, void (*add)(StudyOptions&, std::string_view)) {
  return {name, "LIST", help,
          [=](StudyOptions& options, Text text) {
            for (const std::string_view item : split(text, ',')) add(options, stripped(item));
          },
          true};
}

template <class Number>
Number read_number(Text name, Text text) {
  const std::optional<Number> value = parse_number<Number>(stripped(text));
  if (!value) throw UsageError("--{} takes a number, not \"{}\"", name, text);
  return *value;
}

StudyOption scoring(Text name, Text help, std::optional<double> StudyOptions::* field) {
  return {name, "X", help, [=](StudyOptions& options, Text text) {
            options.*field = read_number<double>(name, text);
          }};
}

// The name and the file may hold commas themselves.
void add_external(StudyOptions& options, Text text) {
  const std::vector<std::string_view> pieces = split(text, ',');
  for (size_t i = 1; i + 2 < pieces.size(); ++i) {
    if (!parse_number<int64_t>(stripped(pieces[i]))) continue;
    const std::string_view all = text;
    options.externals.push_back(
        {std::string(stripped(all.substr(0, pieces[i].data() - all.data() - 1))),
         read_spp(pieces[i]), read_seconds(pieces[i + 1]),
         stripped(all.substr(pieces[i + 2].data() - all.data()))});
    return;
  }
  throw UsageError("--external takes NAME,SPP,TIME,FILE, not \"{}\"", text);
}

}  // namespace

std::vector<StudyOption> study_options() {
  using Options = StudyOptions&;
  return {
      {"output", "DIR", "The study's folder", [](Options o, Text text) { o.folder = text; }},
      {"methods", "LIST", "See below (default: path, l2, l1 and the default reconstruction)",
       [](Options o, Text text) { o.methods.push_back(text); }, true},
      list("spp", "Samples per pixel to measure at (default: 4,16,64)",
           [](Options o, std::string_view item) { o.spp.push_back(read_spp(item)); }),
      list("time", "Or equal times, reconstruction included, such as 1s,4s,16s",
           [](Options o, std::string_view item) { o.budgets.push_back(read_seconds(item)); }),
      {"seeds", "N", "How many seeds to repeat with (default: 4)",
       [](Options o, Text text) { o.seeds = read_number<int>("seeds", text); }},
      {"seed", "N", "The first of them (default: 0)",
       [](Options o, Text text) { o.first_seed = read_as("seed", text).seed; }},
      {"external", "NAME,SPP,TIME,FILE", "Add an image of another renderer", add_external, true},
      {"reference", "FILE", "The true image, made if absent (default: DIR/reference.exr)",
       [](Options o, Text text) { o.reference = text; }},
      {"reference-spp", "N", "Its samples per pixel (default: 16 times the largest spp or time)",
       [](Options o, Text text) { o.reference_goal.samples = {0, read_spp(text)}; }},
      {"target-error", "RELMSE", "Or its estimated error",
       [](Options o, Text text) {
         o.reference_goal.target_error = read_as("target-error", text).target_error;
       }},
      borrowed("set", add_overrides),
      borrowed("resolution", add_overrides),
      borrowed("crop", [](Options o, const RenderOptions& read) { o.crop = read.crop; }),
      list("plot", "Metrics to draw beside relmse, such as flip",
           [](Options o, std::string_view item) { o.plots.emplace_back(item); }),
      scoring("epsilon", "As for compare", &StudyOptions::epsilon),
      scoring("trim", "As for compare", &StudyOptions::trim),
      scoring("ppd", "As for compare", &StudyOptions::pixels_per_degree),
      {"restart", "", "Render the images again; a reference of the same view stays",
       [](Options o, Text) { o.restart = true; }},
  };
}

}  // namespace delray
