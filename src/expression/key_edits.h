// Edits of a list of keys. Times stay in rising order.
#pragma once

#include "expression/expression.h"

namespace kiln {

// Keys nearer in time than this are the same key.
inline constexpr double keyTimeGrain = 1e-4;

// Short enough to read. Downwards, so that a key at the start of a frame holds in that frame.
double roundedKeyTime(double time);

// To five significant digits.
Numbers shortened(Numbers numbers);

// Of a node that findEditableKeys() would find.
Numbers evaluateKeysAt(const Expression& keys, double time);

// The first keys(...) that runs on @time, and whose values are fixed. Null if there is none.
const Expression* findEditableKeys(const Expression& expression);
// With `part`, which is one of its nodes, replaced.
Expression withPartReplaced(const Expression& expression, const Expression& part, const Expression& replacement);

std::optional<size_t> keyAt(const std::vector<Key>& keys, double time);
// Changes the value of the key at that time, or adds one with the easing of the key after it.
std::vector<Key> withKey(std::vector<Key> keys, double time, Expression value);
// It stops short of its neighbours.
std::vector<Key> withKeyMoved(std::vector<Key> keys, size_t index, double time);

// Leaves out the linear keys that a straight line between those that stay passes within `tolerance` of.
std::vector<Key> thinned(const std::vector<Key>& keys, double tolerance);

}  // namespace kiln
