% Which languages of the rankings that fit are minimal: have no other as a proper subset?
% Solve with --heuristic=Domain --enum-mode=domRec.
%
% In:  as typology.lp
%      yields(Option, Output)    the option's winners have this overt form
%      attested(Output)          an overt form that wins under every ranking that fits
% Out: chosen(Option), for one ranking per minimal language

#include "typology.lp".
#defined yields/2.
#defined attested/1.

% The language is the set of overt forms that win for some input.
language(Output) :- attested(Output).
language(Output) :- chosen(Option), yields(Option, Output).

% Leave out whatever can be left out.
#heuristic language(Output) : yields(_, Output). [1, false]

#show language/1.
