// Many short lists of access records in one array.

#ifndef WEFT_PLATFORM_SIM_ACCESS_LISTS_H_
#define WEFT_PLATFORM_SIM_ACCESS_LISTS_H_

#include <cstdint>
#include <utility>
#include <vector>

namespace weft::sim {

// A list is the index of its first node, and 0 is the empty list.
template <class Record>
class AccessLists {
 public:
  void Clear() {
    nodes_.resize(1);
    free_ = 0;
  }

  void Push(uint32_t& list, const Record& record) {
    if (free_ == 0) {
      free_ = nodes_.size();
      nodes_.emplace_back();
    }
    const uint32_t index = free_;
    free_ = nodes_[index].next;
    nodes_[index] = {record, list};
    list = index;
  }

  // Both go from the newest to the oldest. Filter drops a record once `visit`
  // has cleared all its bytes.
  template <class Visitor>
  void ForEach(uint32_t list, Visitor visit) const {
    for (; list != 0; list = nodes_[list].next) visit(nodes_[list].record);
  }
  template <class Visitor>
  void Filter(uint32_t& list, Visitor visit) {
    for (uint32_t* link = &list; *link != 0;) {
      Node& node = nodes_[*link];
      visit(node.record);
      if (node.record.bytes != 0) {
        link = &node.next;
      } else {
        free_ = std::exchange(*link, std::exchange(node.next, free_));
      }
    }
  }

 private:
  struct Node {
    Record record;
    uint32_t next = 0;
  };

  std::vector<Node> nodes_{1};
  uint32_t free_ = 0;
};

}  // namespace weft::sim

#endif  // WEFT_PLATFORM_SIM_ACCESS_LISTS_H_
