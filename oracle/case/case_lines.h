// Reads the comment lines of a case into its settings and launches.
#pragma once

#include "oracle/case.h"

namespace addrfuzz {

inline constexpr std::string_view caseLineMarker = ";>";

/// Sets `ir` to the text without the case's lines, and all that those lines say. Throws InputError.
void readCaseLines(std::string_view text, Case &into);

} // namespace addrfuzz
