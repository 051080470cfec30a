(ns metabase.driver.nlsql-postgres
  "Metabase's PostgreSQL driver, connected through nlsql."
  (:require
   [clojure.set :as set]
   [metabase.driver :as driver]
   [metabase.driver.postgres]
   [metabase.driver.sql-jdbc.connection :as connection]
   [metabase.driver.sql-jdbc.execute :as execute])
  (:import
   (clojure.lang MultiFn)
   (java.net URLDecoder)))

(driver/register! :nlsql-postgres :parent :postgres)

(defmethod driver/display-name :nlsql-postgres [_] "PostgreSQL with nlsql")

;;; The form

;; Metabase masks a field only if its type is the keyword :password and it is in no group.
(def ^:private fields
  [{:name         "nlsql-model"
    :display-name "Model"
    :placeholder  "openai:NAME, anthropic:NAME, gemini:NAME or ollama:NAME"
    :helper-text  "Leave it empty to use the server's NLSQL_MODEL."}
   {:name         "nlsql-base-url"
    :display-name "Model endpoint"
    :helper-text  "Only if it is not the provider's own."}
   {:name         "nlsql-api-key"
    :display-name "Model key"
    :type         :password
    :helper-text  "Leave it empty to use the provider's environment variable on the server."}
   {:name         "nlsql-headers"
    :display-name "Model headers"
    :type         :password
    :helper-text  "Only for a gateway, as comma-separated name=value."}])

(defmethod driver/connection-properties :nlsql-postgres
  [_]
  (let [[basic advanced] (split-with #(not= (:name %) "advanced-options") (driver/connection-properties :postgres))]
    (vec (concat basic fields advanced))))

;;; Connecting

(def ^:private field->option
  {:nlsql-model    :nlsql.model
   :nlsql-base-url :nlsql.baseUrl
   :nlsql-api-key  :nlsql.apiKey
   :nlsql-headers  :nlsql.headers})

;; Two more text columns would spoil every chart, but Metabase shows no warnings, so an answer in doubt gets one. All of
;; Metabase's users share one login. These are connection properties, so the form's additional options, which go into
;; the URL, win over them.
(def ^:private defaults
  {:nlsql.columns "doubt"
   :nlsql.shared  "true"})

(def ^:private options-with-hosts ["nlsql.baseUrl" "nlsql.trace.url" "nlsql.catalog"])

(defn- decoded-hosts
  "The options with hosts that are in the URL. Metabase checks a host as it is written, and nlsql decodes it first."
  [subname]
  (into {} (for [option    options-with-hosts
                 [_ value] (re-seq (re-pattern (str "(?i)[?&]\\s*\\Q" option "\\E=([^&]*)")) subname)]
             [(keyword option) (URLDecoder/decode ^String value "UTF-8")])))

(defmethod connection/connection-details->spec :nlsql-postgres
  [_ details]
  (let [own     (keys field->option)
        options (into {} (filter val) (set/rename-keys (select-keys details own) field->option))
        spec    (connection/connection-details->spec :postgres (apply dissoc details own))]
    (-> spec
        (update :subprotocol #(str "nlsql:" %))
        (assoc :classname "dev.nlsql.driver.NlsqlDriver")
        (merge defaults options (decoded-hosts (:subname spec))))))

(defn- implement-if-present!
  "Implements a method that older versions of Metabase lack. `f` is given the method."
  [method-name f]
  (when-let [^MultiFn method (some-> (ns-resolve 'metabase.driver method-name) deref)]
    (.addMethod method :nlsql-postgres (fn [_] (f method)))))

;; Metabase holds the hosts in these parameters to its rule on which networks a database may reach.
(implement-if-present! 'host-carrying-parameters #(into (vec (% :postgres)) options-with-hosts))

;;; What Metabase gives to :postgres alone, and not to its children

;; A download streams only with autocommit off. Otherwise all of its rows are held in memory.
(defmethod execute/do-with-connection-with-options :nlsql-postgres
  [_ database options f]
  (execute/do-with-connection-with-options :postgres database options f))

(doseq [feature [:table-privileges :table-random-sample :stage-ctes/nest-single-row-aggregation
                 :actions :actions/custom :actions/data-editing]]
  (defmethod driver/database-supports? [:nlsql-postgres feature]
    [_ _ database]
    (driver/database-supports? :postgres feature database)))

(implement-if-present! 'create-auto-pk-with-append-csv? #(% :postgres))
