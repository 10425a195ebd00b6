// The pass over the cells on the host's threads, which share out the spans.

#include <Eigen/Core>
#include <algorithm>

#include "augmented/cells.h"

namespace ogive {
namespace {

// Few enough for a span's cells to stay in the cache from step to step.
constexpr int kSpanPersons = 128;

using MatrixView = Eigen::Map<Eigen::MatrixXd>;

void add_to(double* totals, const double* terms, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) totals[i] += terms[i];
}

class CpuCellPass : public CellPass {
 public:
  CpuCellPass(const Cells& cells, Workers& workers)
      : cells_(cells),
        workers_(workers),
        cut_(cells.cut(kSpanPersons)),
        residuals_(cells.size()),
        solved_(cells.size()),
        sums_(cut_.spans.size() * cells.slots()) {
    for (const Span& span : cut_.spans) {
      const std::size_t side = cells.patterns[span.pattern].side();
      scatters_.emplace_back(side * side);
    }
  }

  void run(CellExchange& exchange, const double* coordinates,
           double* gradient) override {
    const CellArrays arrays = {cells_.codes.data(), exchange.bounds.data(),
                               coordinates,         residuals_.data(),
                               solved_.data(),      gradient,
                               sums_.data(),        cells_.slots()};
    workers_.share(0, static_cast<int>(cut_.spans.size()), [&](int span) {
      run_span(span, arrays, exchange.precisions.data());
    });
    std::fill(exchange.sums.begin(), exchange.sums.end(), 0.0);
    std::fill(exchange.scatters.begin(), exchange.scatters.end(), 0.0);
    for (std::size_t i = 0; i < cut_.spans.size(); ++i) {
      const Pattern& pattern = cells_.patterns[cut_.spans[i].pattern];
      add_to(exchange.sums.data(), &sums_[i * cells_.slots()], cells_.slots());
      add_to(&exchange.scatters[pattern.first_entry], scatters_[i].data(),
             scatters_[i].size());
    }
  }

 private:
  void run_span(int number, const CellArrays& arrays, double* precisions) {
    const Span& span = cut_.spans[number];
    const Pattern& pattern = cells_.patterns[span.pattern];
    const int side = pattern.side();
    const Strip* strips = &cut_.strips[span.first_strip];
    const MatrixView precision(precisions + pattern.first_entry, side, side);
    const MatrixView residuals(&residuals_[strips->first], side, span.persons);
    MatrixView solved(&solved_[strips->first], side, span.persons);
    MatrixView scatter(scatters_[number].data(), side, side);

    for (int a = 0; a < side; ++a) place_responses(strips[a], arrays);
    solved.noalias() = precision * residuals;
    scatter.noalias() = solved * solved.transpose();
    for (int a = 0; a < side; ++a) pull_back_responses(strips[a], arrays);
  }

  const Cells& cells_;
  Workers& workers_;
  Strips cut_;
  std::vector<double> residuals_;
  std::vector<double> solved_;
  std::vector<double> sums_;
  std::vector<std::vector<double>> scatters_;
};

}  // namespace

std::unique_ptr<CellPass> make_cpu_cell_pass(const Cells& cells,
                                             Workers& workers) {
  return std::make_unique<CpuCellPass>(cells, workers);
}

}  // namespace ogive
