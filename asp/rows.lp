% The vocabulary that every question shares.
%
% In:  constraint(Constraint)             constraints are numbered by column, from 0
%      markedness(Constraint), faithfulness(Constraint)
%      specific(Special, General)         one faithfulness constraint is a special case of another
%      prefers_winner(Row, Constraint)    a W
%      prefers_loser(Row, Constraint)     an L

#defined constraint/1.
#defined markedness/1.
#defined faithfulness/1.
#defined specific/2.
#defined prefers_winner/2.
#defined prefers_loser/2.
