#include "study/shares.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/stopwatch.h"
#include "core/threads.h"
#include "image/frame_file.h"
#include "pipeline/frame_sum.h"
#include "pipeline/layers.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

constexpr double kCheckpointSeconds = 60;
// Tracing between two checkpoints lasts at least this many times as long as the last one took.
constexpr double kCheckpointSpacing = 30;

struct Snapshot {
  const StudyMethod* method;
  StudyLevel level;
  fs::path file;
};

// The images that one run of the tracer can give.
struct Sweep {
  Sampling sampling;
  fs::path checkpoint;
  std::vector<Snapshot> snapshots;

  // In samples or in seconds.
  double length() const {
    double most = 0;
    for (const Snapshot& own : snapshots) {
      most = std::max({most, double(own.level.spp), own.level.budget});
    }
    return most;
  }
};

std::vector<Sweep> missing_sweeps(const Layout& layout, uint64_t seed) {
  std::map<std::string, Sweep> sweeps;
  for (const StudyMethod& method : layout.methods) {
    const bool batches = needs_halves(method.finishing.reconstruction);
    const std::string name = batches ? "batches" : method.gradients ? "gradient" : "path";
    for (const StudyLevel& level : layout.levels) {
      const fs::path file = layout.image_file(method, level, seed);
      if (!layout.options.restart && layout.holds(file)) continue;
      Sweep& sweep = sweeps[name];
      std::set<std::string> objects(sweep.sampling.objects.begin(), sweep.sampling.objects.end());
      for (const std::string& object : method.finishing.objects()) objects.insert(object);
      sweep.sampling = {
          {method.gradients, seed, layout.options.crop, {objects.begin(), objects.end()}},
          batches ? Sequence::batches : Sequence::plain};
      sweep.checkpoint = layout.share_folder(seed) / (name + ".unfinished.exr");
      sweep.snapshots.push_back({&method, level, file});
    }
  }
  std::vector<Sweep> result;
  result.reserve(sweeps.size());
  for (auto& entry : sweeps) result.push_back(std::move(entry.second));
  return result;
}

class SweepRun {
 public:
  SweepRun(const World& world, Sweep sweep, const RenderHooks& hooks)
      : sweep_(std::move(sweep)), hooks_(hooks), sum_(world, sweep_.sampling) {}

  // A checkpoint is of no use once it has passed a snapshot that is still wanted.
  void resume() {
    Frame saved = read_raw_frame(sweep_.checkpoint);
    const auto passed = [&](const Snapshot& own) {
      return own.level.spp > 0 ? saved.spp() > own.level.spp
                               : saved.seconds["render"] > own.level.budget;
    };
    const auto lacks = [&](const std::string& object) {
      return !saved.extra_layers.contains(coverage_layer(object));
    };
    if (std::ranges::any_of(sweep_.snapshots, passed) ||
        std::ranges::any_of(sweep_.sampling.objects, lacks)) {
      return;
    }
    spp_ = saved.spp();
    seconds_ = saved.seconds["render"];
    sum_.add(std::move(saved));
  }

  // Calls progress(spp, length so far) after each pass.
  void complete(const std::function<void(int64_t, double)>& progress) {
    fs::create_directories(sweep_.checkpoint.parent_path());
    const bool timed = sweep_.snapshots.front().level.spp == 0;
    double next_checkpoint = seconds_ + kCheckpointSeconds;
    while (true) {
      if (timed && spp_ > 0 && costs_.empty()) measure_costs();
      take_due_snapshots();
      if (sweep_.snapshots.empty()) break;
      if (hooks_.should_stop()) {
        save_checkpoint();
        throw Stopped("stopped: the same command goes on from here");
      }
      if (seconds_ >= next_checkpoint) {
        const Stopwatch watch;
        save_checkpoint();
        next_checkpoint =
            seconds_ + std::max(kCheckpointSeconds, kCheckpointSpacing * watch.seconds());
      }
      trace_pass(timed);
      progress(spp_, timed ? seconds_ : double(spp_));
    }
    fs::remove(sweep_.checkpoint);
    if (sum_.bad_samples() > 0)
      hooks_.notify("some samples were NaN or infinite, and count as black");
  }

 private:
  // Every image has a sample, even if that breaks its budget.
  int64_t samples_left(const Snapshot& own) const {
    if (own.level.spp > 0) return own.level.spp - spp_;
    if (spp_ == 0) return 1;
    const double left = own.level.budget - seconds_ - costs_.at(own.method);
    return int64_t(std::clamp(left / seconds_ * double(spp_), 0.0, double(kMaxSamples - spp_)));
  }

  void trace_pass(bool timed) {
    int64_t count = sum_.pass_size();
    for (const Snapshot& own : sweep_.snapshots) {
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
    costs_[&method] = frame.seconds["reconstruct"] + frame.seconds["post"];
  }

  void measure_costs() {
    sum_.inspect([&](Frame& frame) {
      for (const Snapshot& own : sweep_.snapshots) {
        if (!costs_.contains(own.method)) finish(frame, *own.method, [](const std::string&) {});
      }
    });
  }

  void take_due_snapshots() {
    const auto is_due = [&](const Snapshot& own) { return samples_left(own) <= 0; };
    if (std::ranges::none_of(sweep_.snapshots, is_due)) return;
    sum_.inspect([&](Frame& frame) {
      for (auto own = sweep_.snapshots.begin();
           (own = std::ranges::find_if(sweep_.snapshots, is_due)) != sweep_.snapshots.end();
           sweep_.snapshots.erase(own)) {
        finish(frame, *own->method, hooks_.notify);
        write(own->file, frame, Layers::color);
      }
    });
  }

  void write(const fs::path& file, Frame& frame, Layers layers) const {
    frame.seconds["render"] = seconds_;
    frame.settings["threads"] = std::to_string(thread_count());
    write_frame(file, frame, layers);
  }

  void save_checkpoint() {
    if (spp_ == 0) return;
    sum_.inspect([&](Frame& frame) {
      finish_frame(frame, {}, hooks_.notify);
      write(sweep_.checkpoint, frame, Layers::all);
    });
  }

  Sweep sweep_;
  const RenderHooks& hooks_;
  Accumulator sum_;
  int64_t spp_ = 0;
  double seconds_ = 0;                          // of tracing
  std::map<const StudyMethod*, double> costs_;  // the seconds that each last took to finish a frame
};

}  // namespace

void render_shares(Layout& layout, const std::vector<uint64_t>& seeds, const RenderHooks& hooks) {
  std::vector<Sweep> sweeps;
  for (const uint64_t seed : seeds) {
    std::ranges::move(missing_sweeps(layout, seed), std::back_inserter(sweeps));
  }
  double total = 0, done = 0;
  for (const Sweep& sweep : sweeps) {
    total += sweep.length();
    // Otherwise a restart that is stopped would leave old images among the new.
    if (!layout.options.restart) continue;
    fs::remove(sweep.checkpoint);
    for (const Snapshot& own : sweep.snapshots) fs::remove(own.file);
  }
  const Stopwatch watch;
  for (const Sweep& sweep : sweeps) {
    SweepRun run(layout.world(), sweep, hooks);
    if (layout.holds(sweep.checkpoint)) run.resume();
    run.complete([&](int64_t spp, double length) {
      const double fraction = std::min((done + length) / total, 1.0);
      hooks.progress({spp, fraction, watch.seconds() * (1 - fraction) / fraction});
    });
    done += sweep.length();
  }
}

}  // namespace delray
