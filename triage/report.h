// What a person reviews and files: a report in Markdown and a lit test. Nothing is ever posted.
#pragma once

#include "triage/baseline.h"
#include "triage/reach.h"

namespace addrfuzz {

/// `known` may be null.
std::string draftReport(const Finding &finding, const Llc &llc, const Reach &reach,
                        const KnownBug *known);

/// Fails on `llc`. If `reach` has a fixed release, it passes on that one.
std::string draftLitTest(const Finding &finding, const Llc &llc, const Reach &reach = {});

/// The arguments that reproduce it, quoted for a shell.
std::string shellArguments(const CompileOptions &options);

} // namespace addrfuzz
