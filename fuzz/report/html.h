// Markup that is safe by construction: only format strings and other `Html` go in unescaped.
#pragma once

#include "support/markup.h"

#include <fmt/format.h>

namespace addrfuzz {

struct Html {
  std::string markup;

  Html &operator+=(const Html &more) {
    markup += more.markup;
    return *this;
  }
};

template <typename Type>
using HtmlArgument = std::conditional_t<std::is_arithmetic_v<Type>, Type, std::string>;

template <typename Type>
HtmlArgument<Type> asHtmlArgument(const Type &value) {
  if constexpr (std::is_arithmetic_v<Type>)
    return value;
  else if constexpr (std::is_same_v<Type, Html>)
    return value.markup;
  else
    return escapeMarkup(value);
}

template <typename... Types>
Html html(fmt::format_string<HtmlArgument<Types>...> format, const Types &...values) {
  return {fmt::format(format, asHtmlArgument(values)...)};
}

} // namespace addrfuzz
