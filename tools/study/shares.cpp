#include "study/shares.h"

#include <algorithm>
#include <cmath>

#include "core/files.h"
#include "core/stopwatch.h"
#include "frame/frame_file.h"
#include "frame/frame_sum.h"
#include "image/image_file.h"
#include "pipeline/budget.h"
#include "pipeline/checkpoints.h"
#include "pipeline/outputs.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

// Of one kind and seed, that are looked for.
constexpr int kMostCheckpoints = 8;

struct WantedImage {
  const StudyMethod* method;
  StudyLevel level;
  fs::path file;
};

// The images that one run of the tracer can give.
struct Sweep {
  Sampling sampling;
  fs::path checkpoint;
  bool resumes = false;
  std::vector<WantedImage> snapshots;

  // In samples or in seconds.
  double length() const {
    double most = 0;
    for (const WantedImage& own : snapshots) {
      most = std::max({most, double(own.level.spp), own.level.budget});
    }
    return most;
  }
};

// Of the first run of this kind. Any others are numbered.
fs::path first_checkpoint(const Layout& layout, const Sampling& sampling) {
  const char* name = sampling.sequence == Sequence::batches ? "batches"
                     : sampling.gradients                   ? "gradient"
                                                            : "path";
  return share_folder(layout.options.folder, sampling.seed) /
         fmt::format("{}.unfinished.exr", name);
}

// A checkpoint is of no use for an image that it has passed.
bool can_serve(const Layout& layout, const fs::path& checkpoint, const WantedImage& image) {
  const Holding saved = holding_of(checkpoint);
  if (!saved.raw || !same_view(saved.header, layout.blank) || !is_of_this_build(saved))
    return false;
  const std::vector<std::string> covered = read_covered_objects(checkpoint);
  const auto is_covered = [&](const std::string& object) {
    return std::ranges::contains(covered, object);
  };
  return std::ranges::all_of(image.method->finishing.objects(), is_covered) &&
         (image.level.spp > 0 ? saved.header.spp() <= image.level.spp
                              : saved.header.render_seconds() <= image.level.budget);
}

// Each image goes to the first checkpoint that can serve it, or else to a new one.
std::vector<Sweep> missing_sweeps(const Layout& layout, const std::vector<uint64_t>& seeds) {
  std::map<std::pair<uint64_t, fs::path>, Sweep> sweeps;
  for (const uint64_t seed : seeds) {
    for (const StudyMethod& method : layout.asked.methods) {
      const Sampling sampling = sampling_of(method, seed, layout.options.crop);
      for (const StudyLevel& level : layout.asked.levels) {
        if (layout.state_of(method, level, seed) == ImageState::current) continue;
        const WantedImage image = {&method, level, layout.image_file(method, level, seed)};
        const fs::path first = first_checkpoint(layout, sampling);
        fs::path file = unused_name(first);
        for (int number = kMostCheckpoints - 1; number >= 0; --number) {
          if (can_serve(layout, numbered(first, number), image)) file = numbered(first, number);
        }
        Sweep& sweep = sweeps.try_emplace({seed, file}, Sweep{sampling, file, fs::exists(file), {}})
                           .first->second;
        for (const std::string& object : sampling.objects) {
          if (!std::ranges::contains(sweep.sampling.objects, object))
            sweep.sampling.objects.push_back(object);
        }
        sweep.snapshots.push_back(image);
      }
    }
  }
  std::vector<Sweep> result;
  result.reserve(sweeps.size());
  for (auto& entry : sweeps) result.push_back(std::move(entry.second));
  return result;
}

class SweepRun {
 public:
  SweepRun(const View& view, Sweep sweep, const Guard& guard, const RenderHooks& hooks)
      : sweep_(std::move(sweep)),
        guard_(guard),
        hooks_(hooks),
        sum_(view, sweep_.sampling),
        checkpoints_(sum_, {}, hooks.notify,
                     [this](Frame& frame, bool last) { save_checkpoint(frame, last); }) {
    view.sky_guide(kMaxSamples - 1);  // so that no method is timed making it
    if (!sweep_.resumes) return;
    Frame saved = read_raw_frame(sweep_.checkpoint);
    spp_ = saved.spp();
    seconds_ = saved.render_seconds();
    sum_.add(std::move(saved));
  }

  // However it ends, no sample is lost.
  void run(const std::function<void(int64_t, double)>& progress) {
    try {
      complete(progress);
    } catch (const std::exception&) {
      if (spp_ > 0) checkpoints_.try_to_save_last();
      throw;
    }
    // The images now stand for its samples.
    guard_.remove(sweep_.checkpoint, holding_of(sweep_.checkpoint));
    if (sum_.bad_samples() > 0)
      hooks_.notify("some samples were NaN or infinite, and count as black");
  }

 private:
  // Calls progress(spp, length so far) after each pass.
  void complete(const std::function<void(int64_t, double)>& progress) {
    const bool timed = sweep_.snapshots.front().level.spp == 0;
    while (true) {
      if (timed && spp_ > 0 && costs_.empty()) measure_costs();
      take_due_snapshots();
      if (sweep_.snapshots.empty()) break;
      if (hooks_.should_stop()) throw Stopped("stopped: the same command goes on from here");
      checkpoints_.save_if_due();
      trace_pass(timed);
      progress(spp_, timed ? seconds_ : double(spp_));
    }
  }

  // Every image has a sample, even if that breaks its budget.
  int64_t samples_left(const WantedImage& own) const {
    if (own.level.spp > 0) return own.level.spp - spp_;
    if (spp_ == 0) return 1;
    const double left = own.level.budget - seconds_ - costs_.at(own.method);
    return int64_t(std::clamp(left / seconds_ * double(spp_), 0.0, double(kMaxSamples - spp_)));
  }

  void trace_pass(bool timed) {
    int64_t count = sum_.pass_size();
    for (const WantedImage& own : sweep_.snapshots) {
      // The cost of a sample is only an estimate, so a budget is approached in halving steps.
      count = std::min(count, timed ? (samples_left(own) + 1) / 2 : samples_left(own));
    }
    const Stopwatch watch;
    sum_.trace({spp_, spp_ + count});
    seconds_ += watch.seconds();
    spp_ += count;
  }

  void finish(Frame& frame, const StudyMethod& method, const Notify& notify) {
    finish_frame(frame, method.finishing, notify);
    costs_[&method] = frame.finishing_seconds();
  }

  void measure_costs() {
    sum_.inspect([&](Frame& frame) {
      for (const WantedImage& own : sweep_.snapshots) {
        if (!costs_.contains(own.method)) finish(frame, *own.method, [](const std::string&) {});
      }
    });
  }

  void take_due_snapshots() {
    const auto is_due = [&](const WantedImage& own) { return samples_left(own) <= 0; };
    if (std::ranges::none_of(sweep_.snapshots, is_due)) return;
    sum_.inspect([&](Frame& frame) {
      for (auto own = sweep_.snapshots.begin();
           (own = std::ranges::find_if(sweep_.snapshots, is_due)) != sweep_.snapshots.end();
           sweep_.snapshots.erase(own)) {
        finish(frame, *own->method, hooks_.notify);
        frame.seconds.render = seconds_;
        frame.unfinished = false;
        label_image(frame, *own->method);
        write_frame(own->file, frame, Layers::color, guard_);
      }
    });
  }

  void save_checkpoint(Frame& frame, bool last) const {
    finish_frame(frame, {}, [](const std::string&) {});
    frame.seconds.render = seconds_;
    frame.unfinished = true;
    label_build(frame);
    Attempts attempts;
    if (attempts.make([&] { write_frame(sweep_.checkpoint, frame, Layers::all, guard_); })) return;
    attempts.throw_failures(last ? rescue(frame, sweep_.checkpoint) : "");
  }

  Sweep sweep_;
  const Guard& guard_;
  const RenderHooks& hooks_;
  Accumulator sum_;
  Checkpoints checkpoints_;
  int64_t spp_ = 0;
  double seconds_ = 0;                          // of tracing
  std::map<const StudyMethod*, double> costs_;  // the seconds that each last took to finish a frame
};

}  // namespace

Sampling sampling_of(const StudyMethod& method, uint64_t seed, const Window& crop) {
  return {{method.gradients, seed, crop, method.finishing.objects()},
          needs_halves(method.finishing.reconstruction) ? Sequence::batches : Sequence::plain};
}

void check_shares(const Layout& layout, const std::vector<uint64_t>& seeds) {
  const Window& window = layout.blank.window;
  std::vector<PlannedFile> planned;
  for (const StudyMethod& method : layout.asked.methods) {
    const size_t before = planned.size();
    for (const uint64_t seed : seeds) {
      for (const StudyLevel& level : layout.asked.levels) {
        if (!layout.options.restart && layout.state_of(method, level, seed) == ImageState::current)
          continue;
        const fs::path file = layout.image_file(method, level, seed);
        if (fs::exists(file)) layout.guard.check(file);
        planned.push_back({file, output_bytes(file, window, 3)});
      }
    }
    if (planned.size() == before) continue;
    rehearse(method.finishing, layout.blank);
    const Sampling sampling = sampling_of(method, 0, layout.options.crop);
    require_memory_to_render(
        window, render_bytes(window, sampling, method.finishing) + layout.scene->bytes_to_build());
  }
  require_room(planned);
}

void restart_shares(const Layout& layout, const std::vector<uint64_t>& seeds) {
  if (!layout.options.restart) return;
  layout.discard_images(seeds);
  for (const uint64_t seed : seeds) {
    for (const StudyMethod& method : layout.asked.methods) {
      const fs::path first = first_checkpoint(layout, sampling_of(method, seed, {}));
      for (int number = 0; number < kMostCheckpoints; ++number)
        layout.guard.remove(numbered(first, number));
    }
  }
}

void render_shares(Layout& layout, const std::vector<uint64_t>& seeds, const RenderHooks& hooks) {
  const std::vector<Sweep> sweeps = missing_sweeps(layout, seeds);
  double total = 0, done = 0;
  for (const Sweep& sweep : sweeps) total += sweep.length();
  const Stopwatch watch;
  for (const Sweep& sweep : sweeps) {
    fs::create_directories(sweep.checkpoint.parent_path());
    layout.guard.claim(sweep.checkpoint);
    SweepRun(layout.scene->view(), sweep, layout.guard, hooks).run([&](int64_t spp, double length) {
      const double fraction = std::min((done + length) / total, 1.0);
      hooks.progress({spp, fraction, watch.seconds() * (1 - fraction) / fraction});
    });
    layout.guard.release(sweep.checkpoint);
    done += sweep.length();
  }
}

}  // namespace delray
