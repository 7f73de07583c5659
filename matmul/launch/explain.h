// Puts the planner's choices and refusals into words.

#ifndef WEFT_MATMUL_LAUNCH_EXPLAIN_H_
#define WEFT_MATMUL_LAUNCH_EXPLAIN_H_

#include <string>
#include <vector>

#include "weft/matmul/launch/catalogue.h"
#include "weft/matmul/launch/request.h"
#include "weft/matmul/launch/search.h"

namespace weft::launch {

// For a kernel that has no way to run.
std::string Refusal(const Search& search, const Candidate& candidate,
                    const Request& request);
// A line for each kernel of the shelf that is in none of `ways`.
std::string Refusals(const Search& search, const Shelf& shelf,
                     const Request& request, const std::vector<Choice>& ways);

// The choice, the other ways with their modelled times, and why the remaining
// kernels have none.
std::string Explain(const Catalogue& catalogue, const Request& request,
                    const Decision& decision, const Schedule& schedule);

}  // namespace weft::launch

#endif  // WEFT_MATMUL_LAUNCH_EXPLAIN_H_
