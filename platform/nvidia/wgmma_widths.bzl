"""Spells out wgmma's operand lists, which inline assembly cannot compute."""

def _row(columns):
    sums = columns // 2
    listed = '"{%s}"' % ", ".join(["%%%d" % i for i in range(sums)])
    following = ['"%%%d"' % (sums + i) for i in range(8)]
    operands = ["constraint(d[%d])" % i for i in range(sums)]
    return "  X(%s) \\" % ", ".join([str(columns), listed] + following + operands)

WGMMA_WIDTHS = ["#define WEFT_FOR_EACH_WGMMA_WIDTH(X, constraint) \\"] + [_row(n) for n in range(8, 257, 8)] + ["", ""]
