// The protocol's clock on a real GPU: events and graphs on one stream.

#ifndef WEFT_BENCH_TIMING_STREAM_CLOCK_H_
#define WEFT_BENCH_TIMING_STREAM_CLOCK_H_

#include <chrono>
#include <memory>
#include <thread>
#include <utility>

#include "weft/bench/timing/protocol.h"
#include "weft/runtime/device.h"
#include "weft/runtime/status.h"

namespace weft::bench {

class StreamClock final : public Clock {
 public:
  StreamClock(Device& device, Stream stream)
      : device_(device), stream_(stream) {}

  absl::StatusOr<double> TimeUs(const Work& work) override {
    WEFT_ASSIGN_OR_RETURN(const Event start, device_.CreateEvent());
    WEFT_ASSIGN_OR_RETURN(const Event stop, device_.CreateEvent());
    WEFT_RETURN_IF_ERROR(device_.Record(start, stream_));
    WEFT_RETURN_IF_ERROR(work());
    WEFT_RETURN_IF_ERROR(device_.Record(stop, stream_));
    return device_.MicrosecondsBetween(start, stop);
  }

  absl::StatusOr<Work> Capture(const Work& work) override {
    WEFT_ASSIGN_OR_RETURN(Graph graph, device_.Capture(stream_, work));
    return [this, shared = std::make_shared<Graph>(std::move(graph))] {
      return device_.Replay(*shared, stream_);
    };
  }

  void Rest(double us) override {
    std::this_thread::sleep_for(std::chrono::duration<double, std::micro>(us));
  }

 private:
  Device& device_;
  Stream stream_;
};

}  // namespace weft::bench

#endif  // WEFT_BENCH_TIMING_STREAM_CLOCK_H_
