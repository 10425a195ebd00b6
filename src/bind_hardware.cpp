// R's entry points for asking what hardware there is.

#include <Rcpp/Lightest>

#include "device/devices.h"
#include "likelihood/cpu/instruction_set.h"
#include "support/system.h"

using Rcpp::Named;

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_devices() {
  // In the order of OpenclStatus.
  const std::vector<std::string> statuses = {"ready", "no loader", "no driver",
                                             "no device", "forked"};
  const ogive::DeviceList list = ogive::list_devices();
  Rcpp::List devices;
  for (const ogive::DeviceInfo& device : list.devices) {
    devices.push_back(Rcpp::List::create(
        Named("name") = device.name, Named("platform") = device.platform,
        Named("driver") = device.driver, Named("gpu") = device.is_gpu,
        Named("fp64") = device.has_doubles,
        Named("units") = device.compute_units, Named("memory") = device.memory,
        Named("megahertz") = device.megahertz,
        Named("capability") = device.capability));
  }
  return Rcpp::List::create(
      Named("status") = statuses[static_cast<std::size_t>(list.status)],
      Named("devices") = devices);
}

// [[Rcpp::export(rng = false)]]
bool cpp_has_clblast() { return ogive::api::clblast() != nullptr; }

// [[Rcpp::export(rng = false)]]
std::vector<std::string> cpp_instruction_sets() {
  std::vector<std::string> names;
  for (const ogive::InstructionSet* set : ogive::instruction_sets()) {
    names.emplace_back(set->name);
  }
  return names;
}

// [[Rcpp::export(rng = false)]]
double cpp_physical_memory() { return ogive::physical_memory(); }
