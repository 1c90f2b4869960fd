import objects from "../../../../migrations/objects/0001_objects.sql";
import gates from "../../../../migrations/objects/0002_gates.sql";
import collection from "../../../../migrations/objects/0003_collection.sql";
import history from "../../../../migrations/objects/0004_history.sql";

export const OBJECT_MIGRATIONS = [objects, gates, collection, history];
