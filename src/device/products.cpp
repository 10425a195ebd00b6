#include "device/products.h"

#include <algorithm>
#include <utility>

namespace ogive {
namespace {

// About the side of the tile of c that one of CLBlast's work-groups computes.
constexpr std::size_t kTileSide = 32;
// Enough work-groups for a compute unit to hide the latency of its memory.
// CLBlast checks every piece on the host, so more pieces are not free.
constexpr std::size_t kTilesPerUnit = 4;
// A shorter inner size takes less time than the further launches would.
constexpr std::size_t kShortestSplit = 1024;
constexpr std::size_t kShortestPiece = 64;

// A result this small fills little of CLBlast's tile, and CLBlast's work on the
// host would take longer than the product. Its pieces have their own kernel.
constexpr std::size_t kTinyResult = 256;
constexpr std::size_t kBlocksPerUnit = 16;

// The work-group of both kernels, the entries that it sums in add_up, and the
// side of its block in multiply_pieces.
constexpr std::size_t kTeam = 64;
constexpr std::size_t kEntries = 4;
constexpr std::size_t kBlock = 4;

// As in products.cl.
struct Steps {
  api::Ulong offset;
  api::Ulong outer;
  api::Ulong inner;
};

Steps steps_of(const DeviceMatrix& matrix, bool inner_is_consecutive) {
  if (inner_is_consecutive) return {matrix.offset, matrix.stride, 1};
  return {matrix.offset, 1, matrix.stride};
}

std::size_t parts(std::size_t size, std::size_t part) {
  return (size + part - 1) / part;
}

// The inner size of each piece, which is k if a split would not pay.
std::size_t piece_length(const Product& product, std::size_t units) {
  const std::size_t k = product.k;
  const std::size_t tiles =
      parts(product.m, kTileSide) * parts(product.n, kTileSide);
  if (tiles > units || k < kShortestSplit) return k;
  // Lengths are odd because CLBlast's batched routine ignores the offsets of
  // large operands whose sizes are multiples of its tiles'.
  const std::size_t least =
      std::max(kShortestPiece, k / (kTilesPerUnit * units / tiles)) | 1;
  // The remainder runs after the pieces and alone, so it should be short.
  std::size_t best = least;
  for (std::size_t length = least; length <= least + least / 4; length += 2) {
    if (k % length < k % best) best = length;
  }
  return best;
}

api::Uint transpose_of(const DeviceMatrix& matrix) {
  return matrix.transposed ? api::kTransposed : api::kAsStored;
}

const api::Clblast& clblast() {
  if (api::clblast() == nullptr) throw DeviceFailure("CLBlast was not found.");
  return *api::clblast();
}

}  // namespace

Products::Products(Device& device, cl::Queue queue, const std::string& kernels,
                   const Monitor& monitor)
    : device_(device),
      queue_(std::move(queue)),
      program_(device.program(kernels, {"products.cl"},
                              "-DTEAM=" + std::to_string(kTeam) +
                                  " -DENTRIES=" + std::to_string(kEntries) +
                                  " -DBLOCK=" + std::to_string(kBlock),
                              monitor)),
      add_up_(cl::make_kernel(program_, "add_up")) {}

void Products::multiply(const Product& product) {
  const std::size_t length =
      piece_length(product, device_.info().compute_units);
  if (length == product.k) return multiply_plainly(product);
  const std::size_t size = product.m * product.n;
  const std::size_t pieces = size <= kTinyResult
                                 ? split_by_kernel(product)
                                 : split_by_clblast(product, length);
  add_up(pieces_, size, pieces, product.c.buffer, product.c.offset);
}

void Products::reserve_pieces(std::size_t numbers) {
  if (numbers <= capacity_) return;
  pieces_ = device_.make_buffer(numbers * sizeof(double));
  capacity_ = numbers;
}

std::size_t Products::split_by_kernel(const Product& product) {
  const auto& [m, n, k, a, b, c] = product;
  const std::size_t rows = parts(m, kBlock);
  const std::size_t columns = parts(n, kBlock);
  const std::size_t wanted =
      parts(kBlocksPerUnit * device_.info().compute_units, rows * columns);
  const std::size_t length = kTeam * parts(k, kTeam * wanted);
  const std::size_t pieces = parts(k, length);
  reserve_pieces(pieces * m * n);
  const cl::Kernel kernel = cl::bind_kernel(
      program_, "multiply_pieces", api::Ulong{m}, api::Ulong{n}, api::Ulong{k},
      api::Ulong{length}, a.buffer, steps_of(a, a.transposed), b.buffer,
      steps_of(b, !b.transposed), pieces_);
  queue_.launch(kernel, {rows * kTeam, columns, pieces}, {kTeam, 1, 1});
  return pieces;
}

std::size_t Products::split_by_clblast(const Product& product,
                                       std::size_t length) {
  const auto& [m, n, k, a, b, c] = product;
  const std::size_t size = m * n;
  const std::size_t pieces = parts(k, length);
  reserve_pieces(pieces * size);
  const std::size_t whole = k / length;
  const std::size_t a_step = length * (a.transposed ? 1 : a.stride);
  const std::size_t b_step = length * (b.transposed ? b.stride : 1);
  api::Queue queue = queue_.handle();
  cl::check(clblast().CLBlastDgemmStridedBatched(
                api::kByColumns, transpose_of(a), transpose_of(b), m, n, length,
                1.0, a.buffer.get(), a.offset, a.stride, a_step, b.buffer.get(),
                b.offset, b.stride, b_step, 0.0, pieces_.get(), 0, m, size,
                whole, &queue, nullptr),
            "CLBlastDgemmStridedBatched");
  if (whole < pieces) {
    Product rest = {m, n, k % length, a, b, {pieces_, whole * size, m}};
    rest.a.offset += whole * a_step;
    rest.b.offset += whole * b_step;
    multiply_plainly(rest);
  }
  return pieces;
}

void Products::multiply_plainly(const Product& product, double alpha,
                                double beta) {
  const auto& [m, n, k, a, b, c] = product;
  api::Queue queue = queue_.handle();
  cl::check(
      clblast().CLBlastDgemm(
          api::kByColumns, transpose_of(a), transpose_of(b), m, n, k, alpha,
          a.buffer.get(), a.offset, a.stride, b.buffer.get(), b.offset,
          b.stride, beta, c.buffer.get(), c.offset, c.stride, &queue, nullptr),
      "CLBlastDgemm");
}

cl::Event Products::add_up(const cl::Buffer& terms, std::size_t size,
                           std::size_t count, const cl::Buffer& totals,
                           std::size_t offset) {
  cl::set_arguments(add_up_, terms, api::Ulong{size}, api::Ulong{count}, totals,
                    api::Ulong{offset});
  cl::Event event;
  queue_.launch(add_up_, {parts(size, kEntries) * kTeam}, {kTeam}, &event);
  return event;
}

}  // namespace ogive
