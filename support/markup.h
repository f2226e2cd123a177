// Keeps text from IR, paths and compilers text, wherever it is written.
#pragma once

#include <string>
#include <string_view>

namespace addrfuzz {

/// With each byte that is not UTF-8 replaced. JSON takes nothing else.
std::string validUtf8(std::string_view text);

/// Fit for the content of an XML or HTML element, and for a quoted attribute.
std::string escapeMarkup(std::string_view text);

/// Quoted, if a shell would otherwise not take it as one word.
std::string shellWord(std::string_view word);

} // namespace addrfuzz
