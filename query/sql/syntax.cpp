#include "query/sql/syntax.h"

namespace jfrview {
namespace {

void VisitPaths(const Term& term, absl::FunctionRef<void(const Term&)> visit) {
  if (term.form == Term::Form::kPath) visit(term);
  for (const Term& argument : term.arguments) VisitPaths(argument, visit);
  for (const Term& condition : term.filter) VisitPaths(condition, visit);
}

}  // namespace

void ForEachPath(const Select& select, absl::FunctionRef<void(const Term&)> visit) {
  for (const SelectItem& item : select.items) {
    if (item.term.form == Term::Form::kStar) visit(item.term);
    VisitPaths(item.term, visit);
  }
  for (const OrderItem& item : select.order_by) VisitPaths(item.term, visit);
  for (const Term& key : select.group_by) VisitPaths(key, visit);
  for (const auto* clause : {&select.where, &select.having}) {
    if (*clause) VisitPaths(**clause, visit);
  }
  for (const Relation& relation : select.from) {
    if (relation.on) VisitPaths(*relation.on, visit);
    for (const Term& field : relation.using_fields) VisitPaths(field, visit);
  }
}

}  // namespace jfrview
