#include "support/markup.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

namespace addrfuzz {

std::string validUtf8(std::string_view text) {
  return llvm::json::isUTF8(text) ? std::string(text) : llvm::json::fixUTF8(text);
}

std::string escapeMarkup(std::string_view text) {
  std::string escaped;
  escaped.reserve(text.size());
  for (const char character : validUtf8(text)) {
    switch (character) {
    case '&': escaped += "&amp;"; break;
    case '<': escaped += "&lt;"; break;
    case '>': escaped += "&gt;"; break;
    case '"': escaped += "&quot;"; break;
    case '\'': escaped += "&#39;"; break;
    case '\t':
    case '\n':
    case '\r': escaped += character; break;
    default:
      // XML has no way to write the other control characters, not even as numbers.
      if (static_cast<unsigned char>(character) < ' ')
        escaped += "\uFFFD";
      else
        escaped += character;
    }
  }
  return escaped;
}

std::string shellWord(std::string_view word) {
  if (!word.empty() && llvm::all_of(word, [](char character) {
        return llvm::isAlnum(character) || std::string_view("%+,-./:=@_").contains(character);
      }))
    return std::string(word);
  return "'" + llvm::join(llvm::split(word, '\''), R"('\'')") + "'";
}

} // namespace addrfuzz
