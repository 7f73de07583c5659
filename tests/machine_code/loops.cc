#include "weft/tests/machine_code/loops.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

namespace weft::machine_code {
namespace {

// Instructions are named by their index.
struct Graph {
  std::vector<std::vector<int>> predecessors;
  std::map<int, std::vector<int>> back_edges;  // Their sources, by loop head.
};

std::vector<int> Successors(const Code& code, int at) {
  std::vector<int> successors;
  if (const auto target = code[at].target) successors.push_back(*target);
  if (code[at].falls_through) successors.push_back(at + 1);
  std::erase(successors, static_cast<int>(code.size()));
  return successors;
}

// Depth first from the entry: an edge to the current path closes a loop.
Graph Explore(const Code& code) {
  enum State : uint8_t { kUnseen, kOnPath, kDone };
  Graph graph = {std::vector<std::vector<int>>(code.size())};
  std::vector<State> states(code.size(), kUnseen);
  std::vector<std::pair<int, std::vector<int>>> path;
  const auto enter = [&](int at) {
    states[at] = kOnPath;
    path.emplace_back(at, Successors(code, at));
  };
  for (enter(0); !path.empty();) {
    auto& [from, unexplored] = path.back();
    if (unexplored.empty()) {
      states[from] = kDone;
      path.pop_back();
      continue;
    }
    const int to = unexplored.back();
    unexplored.pop_back();
    graph.predecessors[to].push_back(from);
    if (states[to] == kOnPath) graph.back_edges[to].push_back(from);
    if (states[to] == kUnseen) enter(to);
  }
  return graph;
}

// Everything that reaches one of the head's back edges without passing it.
std::set<int> Body(const Graph& graph, int head) {
  std::set<int> body = {head};
  for (std::vector<int> open = graph.back_edges.at(head); !open.empty();) {
    const int at = open.back();
    open.pop_back();
    if (!body.insert(at).second) continue;
    open.insert(open.end(), graph.predecessors[at].begin(),
                graph.predecessors[at].end());
  }
  return body;
}

Code Extract(const Code& code, const std::set<int>& body, int head) {
  std::vector<int> order(body.begin(), body.end());
  std::ranges::rotate(order, std::ranges::find(order, head));
  Code loop;
  for (const int at : order) loop.emplace_back(code[at]).index = at;
  return loop;
}

}  // namespace

int Total(const Code& code, const Measure& measure) {
  int total = 0;
  for (const Instruction& instruction : code) total += measure(instruction);
  return total;
}

Code BusiestLoop(const Code& code, const Measure& measure) {
  if (code.empty()) return {};
  const Graph graph = Explore(code);
  std::map<int, std::set<int>> busy;
  for (const auto& edges : graph.back_edges) {
    std::set<int> body = Body(graph, edges.first);
    if (std::ranges::any_of(body, [&](int at) { return measure(code[at]); })) {
      busy[edges.first] = std::move(body);
    }
  }
  Code busiest;
  for (const auto& [head, body] : busy) {
    int heads = 0;
    for (const auto& other : busy) heads += body.contains(other.first) ? 1 : 0;
    if (heads > 1) continue;
    Code loop = Extract(code, body, head);
    if (Total(loop, measure) > Total(busiest, measure)) {
      busiest = std::move(loop);
    }
  }
  return busiest;
}

int SteadyLength(const Code& loop, const Measure& measure) {
  // The work and the negated length of the best way back to the head, if any.
  using Way = std::optional<std::pair<int, int>>;
  if (loop.empty()) return 0;
  std::map<int, const Instruction*> unvisited;
  for (const Instruction& member : loop) unvisited[member.index] = &member;
  std::map<int, Way> ways = {{loop[0].index, std::pair(0, 0)}};
  const std::function<Way(const Instruction&)> best_from =
      [&](const Instruction& from) -> Way {
    unvisited.erase(from.index);
    Way best;
    for (const int to :
         {from.target.value_or(-1), from.falls_through ? from.index + 1 : -1}) {
      if (unvisited.contains(to)) ways[to] = best_from(*unvisited[to]);
      best = std::max(best, ways[to]);
    }
    if (!best) return best;
    return std::pair(best->first + measure(from), best->second - 1);
  };
  return -best_from(loop[0]).value().second;
}

}  // namespace weft::machine_code
