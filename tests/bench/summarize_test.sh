#!/usr/bin/env bash
# Summarizes a report whose timings are made up, under the benchmark's header.
set -euo pipefail
# shellcheck source=tests/bench/expect.sh
source tests/bench/expect.sh
root=$PWD
summarize=$root/bench/report/summarize.py
cd "$TEST_TMPDIR"

cat >shapes.csv <<'END'
class,m,n,k,dtype
<a>,8,8,8,bf16
<a>,16,8,8,bf16
<a>,24,8,8,bf16
skinny,8,64,128,int4
END
run 0 "$root/bench/matmul" --device=sim:sm90 --shapes=shapes.csv --report=simulated.csv
run 1 "$summarize" simulated.csv
has printed 'no product has a ratio'

# The ratios are 0.5, 8, 3 and 3.5, and the third's peer is wrong.
awk -F, -v OFS=, '
  NR == 1 { for (i = 1; i <= NF; ++i) at[$i] = i; split("0.5 8 3 3.5", ratios, " ") }
  NR > 1 {
    $at["us"] = 10; $at["ratio"] = ratios[NR - 1]; $at["peer_us"] = 10 * ratios[NR - 1]
    $at["floor_us"] = 2; $at["peer_error"] = NR == 4 ? 7 : 0.1
  }
  { print }' simulated.csv >timed.csv
run 0 "$summarize" --chart=chart.svg timed.csv
has printed '^### &lt;a&gt;: 2.00x$' '^\| 8x8x8 nt \| 10.0 \| 5.0 \| 0.50 \| 2.0 \|$' \
  '^### packed weights: 3.50x$' '^\| 8x64x128 nt int4 128 \|' '^24x8x8 nt has no ratio'
has chart.svg '>&lt;a&gt;<' 'cx="140" cy="26" r="4" fill="darkorange"' 'cx="700" cy="26"' '"M420 17v18"'

run 1 "$summarize" --chart=absent/chart.svg timed.csv
has printed 'the chart cannot be written'
run 1 "$summarize" shapes.csv
has printed 'shapes.csv is no report: it lacks the column'
run 1 "$summarize" absent.csv
has printed 'absent.csv cannot be read'
