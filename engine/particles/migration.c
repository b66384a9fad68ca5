#include "migration.h"

int counterpart_field(const particle_schema *old, const silt_field *field, bool rebuilt) {
    int index = schema_find_field(old, field->name);
    const silt_field *known = &old->fields[index < 0 ? 0 : index];
    bool private = ((field->flags | known->flags) & SILT_FIELD_HIDDEN) &&
                   strcmp(field->name, GPU_HOME_FIELD) != 0;
    return index >= 0 && known->type == field->type &&
                   (rebuilt || (!private && same_text(known->unit, field->unit)))
               ? index
               : -1;
}

// A newer build keeps the slots as they are, and so goes on as the old would have. Another solver
// gets the particles as if they were being added.
void particles_migrate(particle_set *set, batch *before, bool rebuilt, solver_hooks solver) {
    const particle_set *old = before->set;
    const particle_schema *schema = set->schema;
    uint32_t count = before->shown.count;
    if (!rebuilt) {
        count = order_by_id(set->errors, old->schema->fields, old->schema->field_count,
                            before->values, count);
    }
    set->kin = (lineage){.first_new_id = old->kin.first_new_id, .eldest = old->kin.eldest};
    batch after = batch_begin(set, count);
    bool whole = true;
    for (uint32_t f = 0; f < schema->field_count; f++) {
        int from = counterpart_field(old->schema, &schema->fields[f], rebuilt);
        whole &= from >= 0;
        if (from >= 0) {
            set->start_hashes[f] = old->start_hashes[from];
            after.values[f] = before->values[from];
            before->values[from] = NULL;
        } else if (schema->fields[f].flags & SILT_FIELD_LINK) {
            batch_field(&after, f);
        }
    }
    if (rebuilt && set->data.layout.in_place == old->data.layout.in_place) {
        batch_upload(&after, whole && old->state != PARTICLES_ADDED);
    } else if (count > 0 && sticky_ok(set->errors)) {
        after.shown.count =
            order_by_id(set->errors, schema->fields, schema->field_count, after.values, count);
        set->next_id = 0;
        batch_insert(&after, solver);
        set->next_id = old->next_id;
    }
    particles_require(set, gpu_has_life(&old->data) ? GPU_LIFE_FIELDS : 0);
    batch_free(&after);
}
