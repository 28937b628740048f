% Multiply-Biased Constraint Demotion (Tessier): what is the next stratum?
%
% In and out: see stratum.lp and cascade.lp

#include "cascade.lp".

% Where faithfulness is needed, one of the most specific constraints.
reason(most_specific) :- faith_needed.
{ next(Faith) : most_specific(Faith) } = 1 :- faith_needed.

% The paper leaves ties open. Take the one that frees most markedness, then the first by column.
:~ break_ties, cascade(Marked). [-1@2, Marked]
:~ break_ties, next(Faith), faithfulness(Faith). [Faith@1, Faith]
