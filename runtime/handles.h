// What a device hands out. Each owner releases its object when destroyed, and
// must not outlive the device.

#ifndef WEFT_RUNTIME_HANDLES_H_
#define WEFT_RUNTIME_HANDLES_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <utility>

namespace weft {

// A back end's object, with the function that releases it.
using Handle = std::unique_ptr<void, std::function<void(void*)>>;

// Device memory, aligned to 256 bytes. An empty buffer's data is null.
class Buffer {
 public:
  Buffer() = default;
  Buffer(Handle memory, int64_t bytes)
      : memory_(std::move(memory)), bytes_(bytes) {}

  void* data() const { return memory_.get(); }
  int64_t bytes() const { return memory_ ? bytes_ : 0; }

 private:
  Handle memory_;
  int64_t bytes_ = 0;
};

// Names a queue of device work without owning it. A cudaStream_t or a
// hipStream_t converts, and null is the default stream.
class Stream {
 public:
  Stream() = default;
  Stream(void* native) : native_(native) {}

  void* native() const { return native_; }

  friend bool operator==(Stream, Stream) = default;

 private:
  void* native_ = nullptr;
};

struct OwnedStream {
  operator Stream() const { return handle.get(); }

  Handle handle;
};

// A point in a stream.
struct Event {
  Handle handle;
};

// Recorded work that can be replayed.
struct Graph {
  Handle handle;
};

}  // namespace weft

#endif  // WEFT_RUNTIME_HANDLES_H_
