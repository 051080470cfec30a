(ns metabase.driver
  "Stands in for Metabase's namespace of this name, as far as the plugin uses it.")

(defonce hierarchy (make-hierarchy))

(defn register! [driver & {:keys [parent]}]
  (alter-var-root #'hierarchy derive driver parent))

(defmulti display-name identity :hierarchy #'hierarchy)

(defmulti connection-properties identity :hierarchy #'hierarchy)

(defmulti host-carrying-parameters identity :hierarchy #'hierarchy)

(defmulti database-supports? (fn [driver feature _database] [driver feature]) :hierarchy #'hierarchy)
