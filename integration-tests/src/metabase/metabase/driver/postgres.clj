(ns metabase.driver.postgres
  "Stands in for Metabase's PostgreSQL driver. As there, the additional options join the URL, and every detail that it
  does not know becomes a connection property."
  (:require
   [metabase.driver :as driver]
   [metabase.driver.sql-jdbc.connection :as connection]))

(defmethod driver/connection-properties :postgres
  [_]
  [{:name "host"} {:name "password", :type :password} {:name "ssl-mode", :type :select}
   {:name "advanced-options", :type :section} {:name "additional-options"}])

(defmethod driver/host-carrying-parameters :postgres [_] ["host"])

(defmethod driver/database-supports? [:postgres :table-privileges] [driver _ _] (= driver :postgres))

(defmethod connection/connection-details->spec :postgres
  [_driver {:keys [host port dbname additional-options] :as details}]
  (assoc (dissoc details :host :port :dbname :ssl :additional-options)
         :classname   "org.postgresql.Driver"
         :subprotocol "postgresql"
         :subname     (str "//" host ":" port "/" dbname (some->> additional-options (str "?")))
         :sslmode     "disable"))
