#include "weft/bench/measure.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "weft/bench/check/workload.h"
#include "weft/bench/trial.h"
#include "weft/runtime/status.h"

namespace weft::bench {
namespace {

absl::Status CheckSize(const Device& device, const Product& product) {
  if (OperandBytes(product) > 0x1p34) {
    return Invalid("its operands are over 16 GiB; --explain can still plan it");
  }
  if (device.info().simulated && MultiplyAdds(product) > 0x1p36) {
    return Invalid(
        "it is over 4096^3 multiply-adds, too slow to simulate; --explain can "
        "still plan it");
  }
  return absl::OkStatus();
}

absl::Status Run(const Rig& rig, const Product& product, bool sustained,
                 std::vector<Entrant>& entrants) {
  WEFT_ASSIGN_OR_RETURN(
      Workload workload,
      Workload::Create(*rig.device, product, rig.CopiesOf(product)));
  Buffer larger;
  for (const Entrant& entrant : entrants) {
    const int64_t bytes = entrant.plan.workspace_bytes();
    if (bytes <= std::max(larger.bytes(), rig.workspace.bytes())) continue;
    WEFT_ASSIGN_OR_RETURN(larger, rig.device->Allocate(bytes));
  }
  Trial trial(rig, workload, larger.bytes() > 0 ? larger : rig.workspace);
  for (Entrant& entrant : entrants) trial.Check(entrant);
  if (rig.clock) trial.Time(sustained);
  return absl::OkStatus();
}

}  // namespace

std::vector<Row> Measure(const Rig& rig, const Product& product,
                         const Settings& settings) {
  auto entrants = FindEntrants(*rig.device, product, settings.selection);
  absl::Status status = entrants.status();
  if (status.ok() && !settings.plan_only) {
    status = CheckSize(*rig.device, product);
  }
  if (!status.ok()) {
    return {{.product = product,
             .device = rig.device->info().name,
             .note = std::string(status.message())}};
  }
  if (!settings.plan_only) {
    status = Run(rig, product, settings.sustained, *entrants);
  }
  std::vector<Row> rows;
  for (Entrant& entrant : *entrants) {
    Row& row = rows.emplace_back(std::move(entrant.row));
    if (!status.ok()) row.Fail(status);
    row.floor_us = FloorUs(product, settings.ceilings);
  }
  std::ranges::stable_sort(rows, {}, [](const Row& row) {
    return row.burst ? row.burst->us : HUGE_VAL;
  });
  return rows;
}

}  // namespace weft::bench
