// The core without R, for a system on which R cannot be run. windows.R writes
// its input and judges its output.
//
//   core MODEL_FILE VECTORS DEVICE KERNEL_FOLDER

#include <cstdio>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#include "device/devices.h"
#include "likelihood/choice.h"
#include "likelihood/posterior.h"
#include "likelihood/probe.h"
#include "sampler/sampler.h"
#include "support/system.h"

namespace ogive {
namespace {

// Each line of the file has a name, and then the words of that vector.
class Input {
 public:
  explicit Input(const char* path) {
    std::ifstream file(path);
    for (std::string line, name; std::getline(file, line);) {
      std::istringstream words(line);
      words >> name;
      for (std::string word; words >> word;) words_[name].push_back(word);
    }
  }

  const std::vector<std::string>& words(const std::string& name) {
    return words_[name];
  }

  template <class T = double>
  std::vector<T> numbers(const std::string& name, int shift = 0) {
    std::vector<T> values;
    for (const std::string& word : words(name)) {
      values.push_back(static_cast<T>(std::stod(word) + shift));
    }
    return values;
  }

  std::vector<int> places(const std::string& name) {
    return numbers<int>(name, -1);
  }

  int count(const std::string& name) { return numbers<int>(name).at(0); }

 private:
  std::map<std::string, std::vector<std::string>> words_;
};

std::vector<TableRow> rows_of(Input& input) {
  std::vector<TableRow> rows(input.words("table.kind").size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto word = [&](const std::string& name) {
      return input.words("table." + name).at(i);
    };
    const auto number = [&](const char* name) { return std::stod(word(name)); };
    const auto place = [&](const char* name) {
      return std::stoi(word(name)) - 1;
    };
    rows[i] = {
        static_cast<RowKind>(place("kind")),
        place("group"),
        place("row"),
        place("col"),
        place("parameter"),
        number("value"),
        {word("family").substr(1), number("prior_a"), number("prior_b"),
         number("prior_c"), number("power"), place("anchor"), place("block")},
        false,
        place("by")};
  }
  return rows;
}

Table table_of(Input& input, const People& people) {
  Table table;
  table.groups = input.count("groups");
  table.variables = input.count("variables");
  table.parameters = input.count("parameters");
  table.categories = input.numbers<int>("categories");
  for (const int family : input.places("families")) {
    table.families.push_back(static_cast<Family>(family));
  }
  table.covariate_means = people.covariate_means;
  table.covariate_sds = input.numbers("covariate_sds");
  table.covariate_correlations = input.numbers("covariate_correlations");
  table.item_sds = input.numbers("item_sds");
  table.group_sizes = input.numbers("group_sizes");
  table.between = input.numbers<bool>("levels.between");
  table.cluster_counts = input.numbers("levels.clusters");
  for (std::size_t i = 0; i < input.words("levels.variable").size(); ++i) {
    table.parts.push_back({input.places("levels.variable")[i],
                           input.places("levels.target")[i],
                           input.places("levels.source")[i]});
  }
  table.rows = rows_of(input);
  return table;
}

void print(const char* name, const std::vector<double>& values) {
  std::printf("%s", name);
  for (const double value : values) std::printf(" %.17g", value);
  std::printf("\n");
}

// A short run of two chains.
std::vector<double> draws(const Table& table, const People& people,
                          HardwareChoice choice, int threads) {
  Monitor monitor;
  choice.threads = threads;
  const CompiledModel model =
      compile_for({}, table, Coordinates::kStandardized, people.size);
  Hardware used(choice, 2, monitor);
  Posterior posterior(model, people, used.backend.get(), monitor, 2, {});
  SamplerSettings settings;
  settings.warmup = 30;
  settings.draws = 10;
  settings.origin = model.start();
  return sample(posterior, used.workers, monitor, settings).draws.log_density;
}

// A sleep that has become a spin takes no time.
double seconds_asleep() {
  constexpr int kSleeps = 200;
  Stopwatch stopwatch;
  for (int i = 0; i < kSleeps; ++i) sleep_briefly();
  return stopwatch.lap() / kSleeps;
}

void report(Input input, const HardwareChoice& choice) {
  const std::vector<double> responses = input.numbers("responses");
  const People people = {static_cast<int>(input.words("group").size()),
                         responses.data(),
                         input.places("group"),
                         input.numbers("count"),
                         input.numbers("covariate_means"),
                         input.numbers<int>("lowest"),
                         input.numbers<int>("highest"),
                         input.places("leader")};
  const Table table = table_of(input, people);
  ProbeSettings settings;
  settings.estimator = input.words("method").at(0) == "'scores"
                           ? Estimator::kScores
                           : Estimator::kSequential;
  settings.coordinates = Coordinates::kStandardized;
  settings.refreshes = input.count("refreshes");
  settings.passes = input.count("passes");
  settings.seed = subkey(0, 1);
  settings.offsets = {input.numbers("offsets")};
  Monitor monitor;
  const Probe probe = run_probe(table, people, choice, settings, monitor);
  print("log_density", probe.log_density);
  print("gradient", probe.gradient);
  print("seconds", {probe.seconds});
  if (input.count("sample") == 0) return;
  print("one_thread", draws(table, people, choice, 1));
  print("two_threads", draws(table, people, choice, 2));
  print("memory", {physical_memory()});
  print("asleep", {seconds_asleep()});
}

}  // namespace
}  // namespace ogive

int main(int count, char** arguments) {
  if (count != 5) return 2;
  ogive::report(ogive::Input(arguments[1]),
                {std::stoi(arguments[3]) - 1, arguments[2], 2, arguments[4]});
}
