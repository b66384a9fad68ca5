// One element of a merge of pairs of sorted runs, among `total` (key, value). Of equal keys, the left
// run's come first. Each output finds its element by search (Odeh et al. 2012).
uvec2 merged(int i, int run, int total) {
    int left = i & -(2 * run);
    int right = min(left + run, total);
    int end = min(right + run, total);

    // The outputs before this one used up the left run to a, and the right run to b.
    int a = max(left, i - (end - right));
    SILT_SEARCH(a, min(i, right), movers(k).x <= movers(right + i - k - 1).x)
    int b = right + i - a;
    uvec2 from_left = movers(min(a, total - 1));
    uvec2 from_right = movers(min(b, total - 1));
    return b >= end || (a < right && from_left.x <= from_right.x) ? from_left : from_right;
}
