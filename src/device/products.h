// Matrix products in double precision on a device, through CLBlast.

#ifndef OGIVE_DEVICE_PRODUCTS_H
#define OGIVE_DEVICE_PRODUCTS_H

#include <cstddef>
#include <string>

#include "device/opencl.h"

namespace ogive {

// A matrix within a buffer, column after column. Places count doubles.
struct DeviceMatrix {
  cl::Buffer buffer;
  std::size_t offset;
  std::size_t stride;  // from one stored column to the next
  bool transposed = false;
};

// c = a b, where c is m x n and not transposed, and k is the inner size.
struct Product {
  std::size_t m;
  std::size_t n;
  std::size_t k;
  DeviceMatrix a;
  DeviceMatrix b;
  DeviceMatrix c;
};

// Enqueues its work and does not wait. The first product of each kind compiles
// CLBlast's kernels, which cannot be interrupted. Products need CLBlast to be
// installed, and nothing else here does.
class Products {
 public:
  // The queue must be in order. `kernels` is the folder of sources.
  Products(Device& device, cl::Queue queue, const std::string& kernels,
           const Monitor& monitor);

  // CLBlast gives each tile of c to one work-group, so a small c with a long
  // inner size leaves a device idle. Such a product is cut along that size, and
  // the pieces are summed in a fixed order. The stride of c must be m.
  void multiply(const Product& product);

  // c = alpha a b + beta c, as one CLBlast call.
  void multiply_plainly(const Product& product, double alpha = 1.0,
                        double beta = 0.0);

  // Adds up `count` consecutive arrays of `size` numbers, in a fixed order.
  cl::Event add_up(const cl::Buffer& terms, std::size_t size, std::size_t count,
                   const cl::Buffer& totals, std::size_t offset);

 private:
  // Both leave the pieces in pieces_, and return how many there are.
  std::size_t split_by_kernel(const Product& product);
  std::size_t split_by_clblast(const Product& product, std::size_t length);
  void reserve_pieces(std::size_t numbers);

  Device& device_;
  cl::Queue queue_;
  cl::Program program_;
  cl::Kernel add_up_;
  cl::Buffer pieces_;
  std::size_t capacity_ = 0;
};

}  // namespace ogive

#endif
