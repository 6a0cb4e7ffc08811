#pragma once

#include <CLI/CLI.hpp>
#include <algorithm>
#include <string>
#include <vector>

namespace delray {

// Declares an entry of a table of options, whose `apply` fills in `options`.
template <class Entry, class Options>
void declare_option(CLI::App& app, const Entry& option, Options& options) {
  const std::string name = (option.name == "output" ? "-o,--" : "--") + option.name;
  const auto apply = [use = option.apply, &options](const std::string& text) {
    use(options, text);
  };
  if (option.form.empty()) {
    app.add_flag_callback(name, [apply] { apply(""); }, option.help);
  } else if (option.repeats) {
    app.add_option_function<std::vector<std::string>>(
           name, [apply](const auto& texts) { std::ranges::for_each(texts, apply); },
           option.help + "; may repeat")
        ->allow_extra_args(false)
        ->type_name(option.form);
  } else {
    app.add_option_function<std::string>(name, apply, option.help)->type_name(option.form);
  }
}

}  // namespace delray
